add_executable(bench_fly main.cpp)
target_link_libraries(bench_fly PRIVATE bench_support offstage_fly)
