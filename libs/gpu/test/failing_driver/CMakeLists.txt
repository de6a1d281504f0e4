find_library(OFFSTAGE_LAVAPIPE vulkan_lvp)
if(NOT OFFSTAGE_LAVAPIPE OR NOT OFFSTAGE_SOFTWARE_DRIVER)
  return()
endif()

set(manifest ${CMAKE_CURRENT_BINARY_DIR}/failing_driver.json)
file(GENERATE OUTPUT ${manifest} CONTENT [[
{"file_format_version": "1.0.1",
 "ICD": {"api_version": "1.3.0", "library_path": "$<TARGET_FILE:failing_driver>"}}
]])
add_library(failing_driver SHARED failing_driver.cpp)
target_compile_features(failing_driver PUBLIC cxx_std_23)
target_include_directories(failing_driver PUBLIC .)
target_compile_definitions(failing_driver PRIVATE
  LAVAPIPE="${OFFSTAGE_LAVAPIPE}" DRIVER_FILES="${manifest}:${OFFSTAGE_SOFTWARE_DRIVER}")

offstage_test(gpu_reset_test reset_test.cpp LINK offstage::gpu failing_driver)
