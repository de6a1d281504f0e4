add_executable(bench_warmup main.cpp materials.cpp)
target_link_libraries(bench_warmup PRIVATE bench_support offstage::gpu)
