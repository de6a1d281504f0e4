add_executable(bench_compile main.cpp)
target_link_libraries(bench_compile PRIVATE bench_support)
string(JOIN " " compile_lambda "'${CMAKE_CXX_COMPILER}'" -std=c++23
  "'-I${PROJECT_SOURCE_DIR}/libs/core/include'" "'-idirafter${OFFSTAGE_PFR_INCLUDE_DIR}'"
  -c "'${CMAKE_CURRENT_SOURCE_DIR}/lambda.cpp'")
target_compile_definitions(bench_compile PRIVATE COMPILE_LAMBDA="${compile_lambda}")

# So that lint knows how it is compiled.
add_library(bench_compile_lambda OBJECT lambda.cpp)
target_link_libraries(bench_compile_lambda PRIVATE offstage::core)
