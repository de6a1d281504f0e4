include_directories(src) # For every part of the command, and its tests.

add_subdirectory(src/world)
add_subdirectory(src/bake)
add_subdirectory(src/fly)
add_subdirectory(src/render)

add_executable(offstage src/main.cpp)
target_compile_definitions(offstage PRIVATE OFFSTAGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(offstage PRIVATE
  offstage_bake offstage_fly offstage_render_cli offstage_search_cli offstage::games)

if(OFFSTAGE_NATIVE_TESTS)
  find_package(nlohmann_json REQUIRED)
  # A user's program, with a registry of its own.
  add_executable(sample_tool test/sample_tool.cpp)
  target_link_libraries(sample_tool PRIVATE offstage::cli)
  set_target_properties(sample_tool PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)

  offstage_test(cli_test
    test/command_test.cpp
    test/serve_search_test.cpp
    test/trace_test.cpp
    LINK test_files offstage::cli nlohmann_json::nlohmann_json)
  target_include_directories(cli_test PRIVATE ${PROJECT_SOURCE_DIR}/libs/search/test)
  target_compile_definitions(cli_test PRIVATE
    OFFSTAGE_COMMAND="$<TARGET_FILE:offstage>"
    SAMPLE_TOOL="$<TARGET_FILE:sample_tool>")
  add_dependencies(cli_test offstage sample_tool)

  add_subdirectory(test/bake)
  add_subdirectory(test/fly)
  add_subdirectory(test/games)
  add_subdirectory(test/mpi)
  add_subdirectory(test/render)
endif()

# Their parsers' own files, since the rest of the command is slow to build.
offstage_fuzz(script src/render/json_input.cpp src/render/pattern.cpp src/render/script.cpp
  LINK offstage::render_plan nlohmann_json::nlohmann_json test_files)
offstage_fuzz(sidecar src/world/placement.cpp src/world/sidecars.cpp
  BOOST LINK offstage::universe test_files)
