find_library(ONNXRUNTIME_LIBRARY onnxruntime REQUIRED)
add_executable(bench_search main.cpp raw_net.cpp responsiveness.cpp speed.cpp)
target_include_directories(bench_search SYSTEM PRIVATE ${ONNXRUNTIME_INCLUDE_DIR})
target_link_libraries(bench_search
  PRIVATE bench_support offstage_shared_data ${ONNXRUNTIME_LIBRARY})
target_compile_definitions(bench_search PRIVATE
  BROWSER_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/browser.js")
