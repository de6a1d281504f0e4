offstage_library(gpu
  src/bindings.cpp
  src/boot.cpp
  src/commands.cpp
  src/describe.cpp
  src/device.cpp
  src/formats.cpp
  src/image.cpp
  src/layout.cpp
  src/limits.cpp
  src/names.cpp
  src/output.cpp
  src/pass.cpp
  src/pipeline_cache.cpp
  src/pipeline_list.cpp
  src/program.cpp
  src/readback.cpp
  src/reports.cpp
  src/resources.cpp
  src/text.cpp
  src/warm_up.cpp
  src/wgsl/declarations.cpp
  src/wgsl/tokens.cpp
  src/${offstage_platform}/backend.cpp
  src/${offstage_platform}/loop.cpp)
target_include_directories(offstage_gpu
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${offstage_platform}/include>)
target_link_libraries(offstage_gpu PUBLIC offstage::core)
offstage_use_boost(offstage_gpu)
if(EMSCRIPTEN)
  target_link_options(offstage_gpu PUBLIC -sUSE_WEBGPU)
  offstage_js_libraries(offstage_gpu js/gpu.js)
else()
  find_file(OFFSTAGE_SOFTWARE_DRIVER lvp_icd.${CMAKE_SYSTEM_PROCESSOR}.json
    PATH_SUFFIXES share/vulkan/icd.d)
  target_sources(offstage_gpu PRIVATE
    src/native/aborts_posix.cpp
    src/native/adapter.cpp
    src/native/poller.cpp
    src/native/spare_devices.cpp
    src/native/survival.cpp
    src/native/wgsl/order.cpp
    src/native/wgsl/rewrites.cpp
    src/native/wgsl/workgroup.cpp)
  target_link_libraries(offstage_gpu PUBLIC offstage::wgpu)
  set_source_files_properties(src/native/adapter.cpp PROPERTIES
    COMPILE_DEFINITIONS OFFSTAGE_SOFTWARE_DRIVER="${OFFSTAGE_SOFTWARE_DRIVER}")
endif()
offstage_fuzz(wgsl BOOST LINK offstage::gpu)
if(NOT "gpu_harness" IN_LIST offstage_chosen)
  return()
endif()

offstage_library(gpu_harness src/harness.cpp src/plate.cpp src/${offstage_platform}/png.cpp)
target_link_libraries(offstage_gpu_harness PUBLIC offstage::gpu)
if(EMSCRIPTEN)
  offstage_js_libraries(offstage_gpu_harness js/gpu_harness.js)
else()
  target_link_libraries(offstage_gpu_harness PRIVATE PNG::PNG)
endif()

if(OFFSTAGE_NATIVE_TESTS)
  add_subdirectory(test)
endif()
