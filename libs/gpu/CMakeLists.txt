if(EMSCRIPTEN)
  set(target web)
else()
  set(target native)
endif()

offstage_library(gpu
  src/bindings.cpp
  src/boot.cpp
  src/commands.cpp
  src/describe.cpp
  src/device.cpp
  src/image.cpp
  src/names.cpp
  src/output.cpp
  src/pass.cpp
  src/pipeline_cache.cpp
  src/program.cpp
  src/readback.cpp
  src/reports.cpp
  src/resources.cpp
  src/text.cpp
  src/warm_up.cpp
  src/${target}/backend.cpp
  src/${target}/loop.cpp)
target_include_directories(offstage_gpu
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/src/${target}/include>
  PRIVATE ../core/src)
target_link_libraries(offstage_gpu PUBLIC offstage::core)

offstage_library(gpu_harness src/harness.cpp src/plate.cpp src/${target}/png.cpp)
target_link_libraries(offstage_gpu_harness PUBLIC offstage::gpu)

if(EMSCRIPTEN)
  target_link_options(offstage_gpu PUBLIC -sUSE_WEBGPU)
  foreach(name gpu gpu_harness)
    set(script ${CMAKE_CURRENT_SOURCE_DIR}/js/${name}.js)
    target_link_options(offstage_${name} PUBLIC --js-library=${script})
    set_property(TARGET offstage_${name} APPEND PROPERTY INTERFACE_LINK_DEPENDS ${script})
  endforeach()
  return()
endif()

find_path(OFFSTAGE_WEBGPU_INCLUDE_DIR wgpu.h REQUIRED)
find_library(OFFSTAGE_WGPU_LIBRARY wgpu_native REQUIRED)
find_file(OFFSTAGE_SOFTWARE_DRIVER lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json
  PATH_SUFFIXES share/vulkan/icd.d)
target_sources(offstage_gpu PRIVATE
  src/native/adapter.cpp src/native/guarded_thread_posix.cpp src/native/locations.cpp
  src/native/poller.cpp)
target_include_directories(offstage_gpu SYSTEM PUBLIC ${OFFSTAGE_WEBGPU_INCLUDE_DIR})
target_link_libraries(offstage_gpu PUBLIC ${OFFSTAGE_WGPU_LIBRARY})
set_source_files_properties(src/native/adapter.cpp PROPERTIES
  COMPILE_DEFINITIONS OFFSTAGE_SOFTWARE_DRIVER="${OFFSTAGE_SOFTWARE_DRIVER}")

find_package(PNG REQUIRED)
target_link_libraries(offstage_gpu_harness PRIVATE PNG::PNG)

if(OFFSTAGE_NATIVE_TESTS)
  add_subdirectory(test)
endif()
