find_package(CLI11 REQUIRED)
include_directories(src) # For every part of the command, and its tests.

# CLI11's own functions are compiled once, and not into every command's file.
add_library(offstage_cli11 STATIC src/cli11.cpp)
target_compile_features(offstage_cli11 PUBLIC cxx_std_23)
target_compile_definitions(offstage_cli11 PUBLIC CLI11_COMPILE)
target_compile_options(offstage_cli11 PRIVATE -O0)
target_link_libraries(offstage_cli11 PUBLIC $<BUILD_INTERFACE:CLI11::CLI11>)

offstage_library(cli
  src/cli.cpp
  src/json_scanner.cpp
  src/output_file_posix.cpp
  src/pool_flags.cpp
  src/print_posix.cpp
  src/program.cpp
  src/request_feed.cpp
  src/run.cpp
  src/serve.cpp
  src/splitter.cpp
  src/tasks.cpp
  src/trace_file.cpp)
target_link_libraries(offstage_cli
  PUBLIC offstage::core
  PRIVATE offstage::json offstage::process offstage_cli11)
if(NOT "search_cli" IN_LIST offstage_chosen)
  return()
endif()

# Apart, so that offstage::cli does not link it.
find_package(indicators REQUIRED)
add_library(offstage_terminal STATIC src/progress.cpp src/terminal_posix.cpp)
target_link_libraries(offstage_terminal
  PUBLIC offstage::core PRIVATE $<BUILD_INTERFACE:indicators::indicators>)
add_subdirectory(src/search)
if(NOT offstage_all)
  return()
endif()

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
    test/splitter_test.cpp
    test/trace_test.cpp
    LINK offstage::cli nlohmann_json::nlohmann_json)
  target_include_directories(cli_test PRIVATE ${PROJECT_SOURCE_DIR}/libs/search/test)
  target_compile_definitions(cli_test PRIVATE
    OFFSTAGE_COMMAND="$<TARGET_FILE:offstage>"
    SAMPLE_TOOL="$<TARGET_FILE:sample_tool>")
  add_dependencies(cli_test offstage sample_tool)

  add_subdirectory(test/bake)
  add_subdirectory(test/fly)
  add_subdirectory(test/games)
  add_subdirectory(test/render)
endif()
