cmake_minimum_required(VERSION 3.25)
project(offstage VERSION 0.1.0 LANGUAGES CXX)

# A project that adds this one as a subdirectory gets the core alone, unless it asks for more.
option(OFFSTAGE_CORE_ONLY "Build the pool, and nothing that needs other libraries" OFF)
option(OFFSTAGE_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(OFFSTAGE_BENCHMARKS "Offer the benchmarks as targets" OFF)

set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
endif()

include(cmake/targets.cmake)

add_subdirectory(libs/core)
if(PROJECT_IS_TOP_LEVEL AND NOT OFFSTAGE_CORE_ONLY)
  add_subdirectory(libs/universe)
  add_subdirectory(apps/cli)
endif()
if(OFFSTAGE_TESTS)
  add_subdirectory(examples)
endif()
if(OFFSTAGE_BENCHMARKS)
  add_subdirectory(bench)
endif()
