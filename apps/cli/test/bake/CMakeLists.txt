offstage_test(bake_test
  command_test.cpp
  parts_test.cpp
  LINK shared_folder offstage_bake PNG::PNG nlohmann_json::nlohmann_json)
target_include_directories(bake_test PRIVATE ..)
target_compile_definitions(bake_test PRIVATE OFFSTAGE_COMMAND="$<TARGET_FILE:offstage>")
add_dependencies(bake_test offstage)
