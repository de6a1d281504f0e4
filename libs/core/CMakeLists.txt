offstage_library(core
  src/result.cpp
  src/shared.cpp)

add_subdirectory(src/wire)
