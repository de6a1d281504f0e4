offstage_test(bake_test
  cache_test.cpp
  command_test.cpp
  elevation_test.cpp
  parts_test.cpp
  sidecars_test.cpp
  LINK test_files offstage_bake PNG::PNG nlohmann_json::nlohmann_json)
target_include_directories(bake_test PRIVATE ..)
target_compile_definitions(bake_test PRIVATE
  OFFSTAGE_COMMAND="$<TARGET_FILE:offstage>"
  OFFSTAGE_OLD_CACHES="${CMAKE_CURRENT_SOURCE_DIR}/tile-caches-1.tar.xz"
  CMAKE_COMMAND="${CMAKE_COMMAND}")
add_dependencies(bake_test offstage)
