# GoogleTest for other systems and for libc++. No package has it built for those, but Debian's
# `googletest` has its source. Without that, there is no target GTest::gmock.
find_path(OFFSTAGE_GOOGLETEST_SOURCE googlemock/src/gmock-all.cc
  PATHS ENV GOOGLETEST_SOURCE /usr/src/googletest NO_CMAKE_FIND_ROOT_PATH)
if(NOT OFFSTAGE_GOOGLETEST_SOURCE)
  return()
endif()

block()
  set(source ${OFFSTAGE_GOOGLETEST_SOURCE})
  add_library(googletest STATIC
    ${source}/googletest/src/gtest-all.cc ${source}/googlemock/src/gmock-all.cc)
  target_include_directories(googletest SYSTEM
    PUBLIC ${source}/googletest/include ${source}/googlemock/include
    PRIVATE ${source}/googletest ${source}/googlemock)
  target_compile_options(googletest PRIVATE -w -O0)
  add_library(GTest::gmock ALIAS googletest)

  if(EMSCRIPTEN)
    target_compile_definitions(googletest PUBLIC GTEST_HAS_PTHREAD=0)
    target_compile_options(googletest PRIVATE -fwasm-exceptions)
  else()
    add_library(googletest_main STATIC ${source}/googletest/src/gtest_main.cc)
    target_link_libraries(googletest_main PUBLIC googletest)
    add_library(GTest::gtest_main ALIAS googletest_main)
  endif()
endblock()
