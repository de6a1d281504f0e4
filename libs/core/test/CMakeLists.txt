# Other libraries' tests run these on their own ports.
add_library(core_test_support STATIC support/desk.cpp support/helpers.cpp support/tasks.cpp
  support/signals_native.cpp)
target_include_directories(core_test_support PUBLIC . ../src)
target_link_libraries(core_test_support PUBLIC offstage::core)
target_compile_options(core_test_support PRIVATE -O0)

file(GLOB conformance_sources CONFIGURE_DEPENDS conformance/*.cpp)
add_library(conformance OBJECT ${conformance_sources})
target_link_libraries(conformance PUBLIC core_test_support GTest::gmock)
target_compile_options(conformance PRIVATE -O0)

find_path(OFFSTAGE_JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)
offstage_test(core_test
  api_test.cpp
  composition_model_test.cpp
  coroutine_test.cpp
  custom_port_test.cpp
  fork_join_test.cpp
  host_test.cpp
  hosting_test.cpp
  lifetime_test.cpp
  long_chain_test.cpp
  nesting_test.cpp
  pipeline_test.cpp
  ports_test.cpp
  send_ahead_test.cpp
  service_jobs_test.cpp
  service_test.cpp
  source_test.cpp
  test_kit_test.cpp
  trace_test.cpp
  worker_end_test.cpp
  LINK conformance)
target_include_directories(core_test SYSTEM PRIVATE ${OFFSTAGE_JSON_INCLUDE_DIR})

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(core_test PRIVATE linux_test.cpp)

  add_library(test_plugin MODULE plugin/plugin.cpp)
  target_include_directories(test_plugin PRIVATE .)
  target_link_libraries(test_plugin PRIVATE offstage::core)
  set_target_properties(test_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden)
  # glibc never unloads a library that has one of g++'s "unique" symbols.
  target_compile_options(test_plugin PRIVATE -O0 $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
  offstage_test(plugin_test plugin_test.cpp LINK offstage::core ${CMAKE_DL_LIBS})
  target_include_directories(plugin_test PRIVATE .)
  target_compile_definitions(plugin_test PRIVATE PLUGIN="$<TARGET_FILE:test_plugin>")
  add_dependencies(plugin_test test_plugin)
endif()

add_executable(awaits awaits.cpp)
target_link_libraries(awaits PRIVATE offstage::core)
set_target_properties(awaits PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
add_test(NAME Awaits.ThatSomeCompilersGetWrongWork COMMAND awaits)

find_program(OFFSTAGE_GCC12 g++-12)
if(OFFSTAGE_GCC12 AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  foreach(case IN ITEMS SAFE BRACES NESTED PROGRESS LAMBDA)
    add_test(NAME Awaits.WithGcc12.${case}
      COMMAND ${OFFSTAGE_GCC12} -std=c++23 -Wall -Wextra -Werror -S -o /dev/null -D${case}
        -I${PROJECT_SOURCE_DIR}/libs/core/include -idirafter${OFFSTAGE_PFR_INCLUDE_DIR}
        ${CMAKE_CURRENT_SOURCE_DIR}/awaits.cpp)
    if(NOT case STREQUAL "SAFE")
      set_tests_properties(Awaits.WithGcc12.${case} PROPERTIES
        PASS_REGULAR_EXPRESSION "error: .*Name the job first")
    endif()
  endforeach()
endif()

if(LINUX AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_FLAGS}")
  foreach(case IN ITEMS MixingThemIsALinkError AnOlderOneStopsAtOneMessage)
    add_test(NAME Standards.${case}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/standards.sh ${case} ${offstage_standard}
        $<TARGET_FILE:offstage_core> ${CMAKE_CXX_COMPILER} ${flags}
        -I${PROJECT_SOURCE_DIR}/libs/core/include -I${PROJECT_SOURCE_DIR}/libs/process/include
        -idirafter${OFFSTAGE_PFR_INCLUDE_DIR})
  endforeach()
endif()

add_library(counted_allocations OBJECT support/allocations.cpp)
target_include_directories(counted_allocations PUBLIC .)
offstage_test(allocation_test allocation_test.cpp LINK core_test_support counted_allocations)

# For support/files.hpp and support/shared_folder.hpp.
add_library(test_files INTERFACE)
target_include_directories(test_files INTERFACE .)
target_compile_definitions(test_files INTERFACE
  OFFSTAGE_DEFAULT_SHARED="${PROJECT_SOURCE_DIR}/../shared")

add_executable(bare_headers bare_headers.cpp)
target_link_libraries(bare_headers PRIVATE offstage::core)
if(MSVC)
  target_compile_options(bare_headers PRIVATE /EHs-c- /GR-)
else()
  target_compile_options(bare_headers PRIVATE -O0 -fno-exceptions -fno-rtti -Wconversion -Wpedantic)
endif()
set_target_properties(bare_headers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
# UndefinedBehaviorSanitizer looks for the type information that this program goes without.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=.*undefined")
  add_test(NAME Headers.WorkWithoutExceptionsOrRtti COMMAND bare_headers)
endif()
