offstage_test(render_command_test
  command_test.cpp
  window_test.cpp
  LINK shared_folder offstage::render_sdl PNG::PNG)
target_include_directories(render_command_test PRIVATE ..)
target_compile_definitions(render_command_test PRIVATE
  OFFSTAGE_COMMAND="$<TARGET_FILE:offstage>"
  FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
add_dependencies(render_command_test offstage)
