# The soak benchmark uses these too.
add_library(process_test_support STATIC support/census.cpp support/mishaps.cpp support/ordeal.cpp)
target_include_directories(process_test_support PUBLIC . ../src)
target_link_libraries(process_test_support PUBLIC offstage::process core_test_support)
target_compile_options(process_test_support PRIVATE -O0)

add_executable(process_test_worker worker.cpp)
target_link_libraries(process_test_worker PRIVATE process_test_support)
target_compile_options(process_test_worker PRIVATE -O0)
set_target_properties(process_test_worker PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)

offstage_test(process_test
  command_test.cpp
  conformance_test.cpp
  death_test.cpp
  frame_test.cpp
  leftover_test.cpp
  LINK process_test_support conformance)
# UndefinedBehaviorSanitizer needs descriptors of its own to check a call.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=.*undefined")
  target_sources(process_test PRIVATE shortage_test.cpp)
endif()
target_compile_definitions(process_test PRIVATE WORKER="$<TARGET_FILE:process_test_worker>")
if(CMAKE_CROSSCOMPILING_EMULATOR)
  target_compile_definitions(process_test PRIVATE EMULATED)
endif()
add_dependencies(process_test process_test_worker)
