offstage_test(game_commands_test
  azul_apply_test.cpp
  match_test.cpp
  play_test.cpp
  LINK offstage_shared_data)
target_include_directories(game_commands_test PRIVATE ..)
target_compile_definitions(game_commands_test PRIVATE
  OFFSTAGE_COMMAND="$<TARGET_FILE:offstage>"
  HEARTS="$<TARGET_FILE:hearts>")
add_dependencies(game_commands_test offstage hearts)
