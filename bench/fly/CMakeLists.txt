# It measures the command's own flight, so its source lies with the command.
add_executable(bench_fly ${PROJECT_SOURCE_DIR}/apps/cli/bench/fly.cpp)
target_include_directories(bench_fly PRIVATE ${PROJECT_SOURCE_DIR}/apps/cli/src)
target_link_libraries(bench_fly PRIVATE bench_support offstage_fly test_files)
add_dependencies(bench_fly offstage_elevation_reader)
