# A library that stands on the core, and installs a package of its own.
cmake_minimum_required(VERSION 3.25)
project(engine LANGUAGES CXX)

if(SOURCE)
  add_subdirectory(${SOURCE} offstage)
else()
  find_package(offstage REQUIRED)
endif()

add_library(engine INTERFACE)
target_link_libraries(engine INTERFACE offstage::core)
install(TARGETS engine EXPORT engine)
install(EXPORT engine DESTINATION lib/cmake/engine)
