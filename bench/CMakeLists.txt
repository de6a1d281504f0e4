# Each folder here is one benchmark: the target bench_NAME, which ./dev bench NAME builds and runs.
find_package(nlohmann_json REQUIRED)
add_library(bench_support STATIC EXCLUDE_FROM_ALL command.cpp figures.cpp)
target_compile_features(bench_support PUBLIC cxx_std_23)
target_include_directories(bench_support PUBLIC .)
target_link_libraries(bench_support PRIVATE nlohmann_json::nlohmann_json)

find_package(TBB REQUIRED)
find_package(Taskflow REQUIRED)
add_library(bench_contenders INTERFACE)
target_link_libraries(bench_contenders INTERFACE bench_support offstage::core TBB::tbb Taskflow::Taskflow)

file(GLOB benchmarks CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(benchmark IN LISTS benchmarks)
  cmake_path(GET benchmark PARENT_PATH folder)
  add_subdirectory(${folder} EXCLUDE_FROM_ALL)
endforeach()
