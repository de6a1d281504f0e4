# A project that makes its own choices of standard and flags.
cmake_minimum_required(VERSION 3.25)
project(engine LANGUAGES CXX)

add_compile_options(${OPTIONS})
if(SOURCE)
  set(OFFSTAGE_COMPONENTS process ${MORE})
  add_subdirectory(${SOURCE} offstage)
else()
  find_package(offstage REQUIRED COMPONENTS process ${MORE})
endif()

add_executable(engine main.cpp throwing.cpp)
target_link_libraries(engine PRIVATE offstage::process)
set_source_files_properties(throwing.cpp PROPERTIES COMPILE_OPTIONS "-fexceptions;-frtti")
if(TARGET_STANDARD)
  set_target_properties(engine PROPERTIES CXX_STANDARD ${TARGET_STANDARD})
endif()
