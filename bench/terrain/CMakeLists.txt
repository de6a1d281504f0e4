add_executable(bench_terrain main.cpp)
target_link_libraries(bench_terrain PRIVATE
  bench_support offstage::universe offstage_universe_flags)
