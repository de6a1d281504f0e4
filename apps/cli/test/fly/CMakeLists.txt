offstage_test(fly_test
  command_test.cpp
  tour_test.cpp
  LINK test_files offstage_fly offstage::render_sdl PNG::PNG nlohmann_json::nlohmann_json)
target_include_directories(fly_test PRIVATE ..)
target_compile_definitions(fly_test PRIVATE OFFSTAGE_COMMAND="$<TARGET_FILE:offstage>")
add_dependencies(fly_test offstage)
