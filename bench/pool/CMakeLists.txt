add_executable(bench_pool main.cpp footprint.cpp race.cpp)
target_link_libraries(bench_pool PRIVATE bench_contenders)
