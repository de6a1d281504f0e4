offstage_library(process
  src/conversation.cpp
  src/frame_reader.cpp
  src/frame_writer.cpp
  src/process.cpp
  src/process_port.cpp
  src/serve.cpp)
target_link_libraries(offstage_process PUBLIC offstage::core)
add_subdirectory(src/memory)

if(WIN32)
  target_sources(offstage_process PRIVATE
    src/platform/child_windows.cpp
    src/platform/command_windows.cpp
    src/platform/crash_windows.cpp
    src/platform/stream_windows.cpp
    src/platform/system_windows.cpp
    src/platform/transfer_windows.cpp)
else()
  target_sources(offstage_process PRIVATE
    src/platform/child_posix.cpp src/platform/command_posix.cpp src/platform/stream_posix.cpp)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_sources(offstage_process PRIVATE src/platform/system_linux.cpp)
    # It is an object file of its own, so that a test can link system_other.cpp in its place.
    set_source_files_properties(src/platform/system_linux.cpp PROPERTIES
      SKIP_UNITY_BUILD_INCLUSION ON)
  else()
    target_sources(offstage_process PRIVATE src/platform/system_other.cpp)
    target_link_libraries(offstage_process PRIVATE ${CMAKE_DL_LIBS})
  endif()
endif()

if(OFFSTAGE_NATIVE_TESTS)
  add_subdirectory(test)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_subdirectory(test/memory)
  endif()
endif()
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  offstage_fuzz(frame LINK offstage::process)
  offstage_fuzz(link LINK offstage::process)
endif()
