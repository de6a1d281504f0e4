offstage_library(universe
  src/bounds.cpp
  src/cache/store_service.cpp
  src/cache/row.cpp
  src/cache/tile_cache.cpp
  src/drainage/check.cpp
  src/drainage/graph.cpp
  src/drainage/waterways.cpp
  src/elevation_map.cpp
  src/gather.cpp
  src/heightfield.cpp
  src/inland.cpp
  src/kernel/kernel.cpp
  src/limits.cpp
  src/measured/blend.cpp
  src/measured/cover.cpp
  src/measured/grid.cpp
  src/measured/gullies.cpp
  src/measured/layers.cpp
  src/measured/revision.cpp
  src/memo.cpp
  src/palette.cpp
  src/portable_math.cpp
  src/prepare.cpp
  src/preparer.cpp
  src/region.cpp
  src/sampling.cpp
  src/sea_mask.cpp
  src/seed.cpp
  src/sketch.cpp
  src/source.cpp
  src/stars/disc.cpp
  src/stars/surveys.cpp
  src/stars/worlds.cpp
  src/stream/drawn_set.cpp
  src/stream/holes.cpp
  src/stream/quadtree.cpp
  src/stream/requests.cpp
  src/stream/slot_heights.cpp
  src/stream/slots.cpp
  src/stream/streamer.cpp
  src/surface.cpp
  src/tasks.cpp
  src/terrain.cpp
  src/tile.cpp
  src/tile_shape.cpp)
# Highway has these files include themselves, once for each instruction set.
set_source_files_properties(src/kernel/kernel.cpp src/stream/slot_heights.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# For all code that must get the same bits as the generator, or that chooses its instruction set.
add_library(offstage_universe_flags INTERFACE)
if(EMSCRIPTEN)
  # With one target there is nothing to dispatch, so Highway's headers are enough.
  find_path(OFFSTAGE_HWY_INCLUDE_DIR hwy/highway.h REQUIRED)
  target_include_directories(offstage_universe_flags SYSTEM INTERFACE ${OFFSTAGE_HWY_INCLUDE_DIR})
  target_compile_definitions(offstage_universe_flags INTERFACE HWY_COMPILE_ONLY_STATIC)
else()
  target_link_libraries(offstage_universe PRIVATE hwy::hwy)
  target_link_libraries(offstage_universe_flags INTERFACE hwy::hwy)
  target_compile_definitions(offstage_universe_flags INTERFACE HWY_COMPILE_ALL_ATTAINABLE)
endif()
# A fused multiply-add rounds once, so it would give other bits than a target without one.
target_compile_options(offstage_universe_flags INTERFACE -ffp-contract=off -fno-math-errno)
# Each target is another compilation of the kernel. With EMU128 out, the fallback is true scalar.
target_compile_definitions(offstage_universe_flags INTERFACE
  HWY_BROKEN_EMU128=1
  "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_NEON_WITHOUT_AES|HWY_WASM|HWY_SCALAR))")

target_link_libraries(offstage_universe
  PUBLIC offstage::core PRIVATE $<BUILD_INTERFACE:offstage_universe_flags>)
offstage_use_boost(offstage_universe)
if(NOT "tile_store" IN_LIST offstage_chosen)
  return()
endif()

# Apart, so that only a program that keeps tiles links a database.
if(EMSCRIPTEN)
  offstage_library(tile_store src/cache/web/indexed_db_store.cpp)
  target_link_libraries(offstage_tile_store PRIVATE embind)
  offstage_js_libraries(offstage_tile_store js/tile_store.js)
else()
  offstage_library(tile_store src/cache/sqlite_files.cpp src/cache/sqlite_store.cpp)
  target_link_libraries(offstage_tile_store PUBLIC offstage::sqlite)
endif()
target_link_libraries(offstage_tile_store PUBLIC offstage::universe)

offstage_test(universe_test
  test/determinism_test.cpp
  test/drainage_test.cpp
  test/elevation_map_test.cpp
  test/heightfield_test.cpp
  test/prepare_test.cpp
  test/region_test.cpp
  test/selection_test.cpp
  test/stars_test.cpp
  test/streamer_test.cpp
  test/surface_test.cpp
  test/terrain_test.cpp
  test/tile_cache_test.cpp
  test/holes_test.cpp
  test/layers_test.cpp
  LINK test_files offstage::tile_store offstage_universe_flags)
offstage_fuzz(tile BOOST LINK offstage::universe)
