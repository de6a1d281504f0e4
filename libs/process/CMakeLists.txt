offstage_library(process
  src/conversation.cpp
  src/frame_reader.cpp
  src/frame_writer.cpp
  src/platform/child_linux.cpp
  src/platform/stream_posix.cpp
  src/process.cpp
  src/process_port.cpp
  src/serve.cpp)
target_link_libraries(offstage_process PUBLIC offstage::core)

if(OFFSTAGE_NATIVE_TESTS)
  add_subdirectory(test)
endif()
