# How every library and test of this project is declared.

# The name of the folders that hold what differs between the two.
if(EMSCRIPTEN)
  set(offstage_platform web)
else()
  set(offstage_platform native)
endif()

# offstage_library(NAME SOURCES...): the static library offstage::NAME, with its headers in include/.
function(offstage_library name)
  add_library(offstage_${name} STATIC ${ARGN})
  if(_offstage_as_imported) # A user's install(EXPORT) refuses an alias, and takes this.
    add_library(offstage::${name} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(offstage::${name} INTERFACE offstage_${name})
  else()
    add_library(offstage::${name} ALIAS offstage_${name})
  endif()
  offstage_offer_standard(offstage_${name})
  target_include_directories(offstage_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE src)
  if(NOT EMSCRIPTEN)
    set_target_properties(offstage_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF" AND NOT EMSCRIPTEN)
    target_compile_options(offstage_${name} PRIVATE
      $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-semantic-interposition>
      $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>) # Or a plug-in that links it could never be unloaded.
  endif()
endfunction()

# For a library that uses more of Boost's headers than PFR.
function(offstage_use_boost target)
  find_path(OFFSTAGE_BOOST_INCLUDE_DIR boost/hash2/sha2.hpp REQUIRED)
  target_include_directories(${target} SYSTEM PRIVATE ${OFFSTAGE_BOOST_INCLUDE_DIR})
endfunction()

# offstage_js_libraries(TARGET FILES...): Emscripten links these into whatever links the target.
function(offstage_js_libraries target)
  foreach(script IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH script NORMALIZE)
    target_link_options(${target} PUBLIC --js-library=${script})
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_DEPENDS ${script})
  endforeach()
endfunction()

# offstage_embed_wgsl(HEADER NAMESPACE FILES...): writes HEADER into the current build folder, with
# each file as a string that is named after it.
function(offstage_embed_wgsl header namespace)
  set(text "#pragma once\nnamespace ${namespace} {\n")
  foreach(file IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    cmake_path(GET file STEM name)
    file(READ ${file} code)
    string(APPEND text "inline constexpr const char* ${name} = R\"wgsl(${code})wgsl\";\n")
  endforeach()
  file(CONFIGURE OUTPUT ${header} CONTENT "@text@}\n" @ONLY)
endfunction()

# With Emscripten, web/test holds the only tests.
if(OFFSTAGE_TESTS AND NOT EMSCRIPTEN)
  set(OFFSTAGE_NATIVE_TESTS ON)
  enable_testing()
  # The packaged test libraries were built for this system and libstdc++.
  if(CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES "-stdlib=libc\\+\\+")
    set(offstage_foreign_abi ON)
    include(${CMAKE_CURRENT_LIST_DIR}/googletest.cmake)
  else()
    find_package(GTest REQUIRED)
  endif()
  include(GoogleTest)
endif()

# ThreadSanitizer has nothing to find in tests that start no thread.
if(OFFSTAGE_NATIVE_TESTS AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  set(OFFSTAGE_SINGLE_THREADED_TESTS ON)
endif()

# offstage_test(NAME SOURCES... [PREFIX TEXT] LINK TARGETS...): a GoogleTest program that may include
# from src/. CTest puts the prefix before the name of each case.
function(offstage_test name)
  if(NOT OFFSTAGE_NATIVE_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 test "" PREFIX LINK)
  add_executable(${name} ${test_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE ${test_LINK} GTest::gmock GTest::gtest_main)
  target_include_directories(${name} PRIVATE src test)
  # Optimising test bodies triples their build time and proves nothing more.
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    TEST_PREFIX "${test_PREFIX}" PROPERTIES TIMEOUT 120)
endfunction()

# offstage_fuzz(NAME SOURCES... [BOOST] LINK TARGETS...): fuzz/NAME_target.cpp, which may include
# from src/ and test/. Under the `fuzz` preset it is a libFuzzer program, and otherwise a test of
# its seeds.
function(offstage_fuzz name)
  if(NOT OFFSTAGE_SINGLE_THREADED_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 fuzz BOOST "" LINK)
  add_executable(fuzz_${name} fuzz/${name}_target.cpp ${fuzz_UNPARSED_ARGUMENTS})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_support ${fuzz_LINK})
  target_include_directories(fuzz_${name} PRIVATE src test)
  if(fuzz_BOOST)
    offstage_use_boost(fuzz_${name})
  endif()
  if(NOT OFFSTAGE_FUZZ)
    add_test(NAME FuzzSeeds.${name} COMMAND fuzz_${name})
  endif()
endfunction()
