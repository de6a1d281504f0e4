offstage_test(render_command_test
  command_test.cpp
  window_test.cpp
  LINK test_files offstage::render_sdl PNG::PNG)
target_include_directories(render_command_test PRIVATE ..)
target_compile_definitions(render_command_test PRIVATE
  OFFSTAGE_COMMAND="$<TARGET_FILE:offstage>"
  FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
add_dependencies(render_command_test offstage)

# Apart, since the driver stands in for the real ones in the whole program.
if(TARGET failing_driver)
  offstage_test(render_driver_test driver_test.cpp LINK test_files offstage::render_sdl failing_driver)
  target_include_directories(render_driver_test PRIVATE ..)
  target_compile_definitions(render_driver_test PRIVATE OFFSTAGE_COMMAND="$<TARGET_FILE:offstage>")
  add_dependencies(render_driver_test offstage)
endif()
