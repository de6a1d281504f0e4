find_package(PNG REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

# Part of the offstage executable only, so that offstage::cli needs none of these libraries.
add_library(offstage_bake STATIC
  command.cpp
  cube_map.cpp
  digest.cpp
  png_read.cpp
  png_write.cpp
  probe.cpp
  relief_map.cpp
  tile_loop.cpp)
target_include_directories(offstage_bake
  PUBLIC .. PRIVATE ${PROJECT_SOURCE_DIR}/libs/core/src)
target_include_directories(offstage_bake SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_options(offstage_bake PRIVATE -fno-math-errno -fno-trapping-math)
target_link_libraries(offstage_bake
  PUBLIC offstage::cli offstage::universe offstage_cli11
  PRIVATE offstage::tile_store offstage_terminal PNG::PNG ${XXHASH_LIBRARY})
