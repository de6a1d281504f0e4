find_package(CLI11 REQUIRED)
include_directories(src) # For each of the libraries here.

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
  PRIVATE offstage::json offstage::mpi offstage::process offstage_cli11)
offstage_test(splitter_test test/splitter_test.cpp LINK offstage::cli)
# The splitter's own files, since the rest of offstage::cli is slow to build.
offstage_fuzz(json src/json_scanner.cpp src/splitter.cpp LINK offstage::json)
if(NOT "search_cli" IN_LIST offstage_chosen)
  return()
endif()

# Apart, so that offstage::cli does not link it.
find_package(indicators REQUIRED)
add_library(offstage_terminal STATIC src/progress.cpp src/terminal_posix.cpp)
target_include_directories(offstage_terminal PRIVATE include)
target_link_libraries(offstage_terminal
  PUBLIC offstage::core PRIVATE $<BUILD_INTERFACE:indicators::indicators>)
add_subdirectory(src/search)
