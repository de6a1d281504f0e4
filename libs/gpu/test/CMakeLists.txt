# The files in this folder run on both targets: web/test builds them for Chromium.
file(GLOB suite CONFIGURE_DEPENDS *.cpp native/*.cpp)
offstage_test(gpu_test ${suite} LINK offstage::gpu_harness counted_allocations)
target_include_directories(gpu_test PRIVATE . ../src)
target_compile_definitions(gpu_test PRIVATE OFFSTAGE_DEFAULT_PLATES="${CMAKE_CURRENT_SOURCE_DIR}/plates")

add_subdirectory(failing_driver)

add_test(NAME Dependencies.AreNotPatched
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/no_patches.sh ${PROJECT_SOURCE_DIR})
