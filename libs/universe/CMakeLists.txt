offstage_library(universe
  src/elevation_map.cpp
  src/gather.cpp
  src/heightfield.cpp
  src/kernel/kernel.cpp
  src/limits.cpp
  src/palette.cpp
  src/portable_math.cpp
  src/region.cpp
  src/seed.cpp
  src/sketch.cpp
  src/surface.cpp
  src/tile.cpp)
# Highway has this file include itself, once for each instruction set.
set_source_files_properties(src/kernel/kernel.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# For the library, and for the tests and benchmarks that reach into it.
add_library(offstage_universe_internals INTERFACE)
target_include_directories(offstage_universe_internals INTERFACE src)
if(EMSCRIPTEN)
  # With one target there is nothing to dispatch, so Highway's headers are enough.
  find_path(OFFSTAGE_HWY_INCLUDE_DIR hwy/highway.h REQUIRED)
  target_include_directories(offstage_universe_internals SYSTEM INTERFACE ${OFFSTAGE_HWY_INCLUDE_DIR})
  target_compile_definitions(offstage_universe_internals INTERFACE HWY_COMPILE_ONLY_STATIC)
else()
  find_package(hwy REQUIRED)
  target_link_libraries(offstage_universe_internals INTERFACE hwy::hwy)
  target_compile_definitions(offstage_universe_internals INTERFACE HWY_COMPILE_ALL_ATTAINABLE)
endif()
# A fused multiply-add rounds once, so it would give other bits than a target without one.
target_compile_options(offstage_universe_internals INTERFACE -ffp-contract=off -fno-math-errno)
# Each target is another compilation of the kernel. With EMU128 out, the fallback is true scalar.
target_compile_definitions(offstage_universe_internals INTERFACE
  HWY_BROKEN_EMU128=1
  "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_NEON_WITHOUT_AES|HWY_WASM|HWY_SCALAR))")

target_link_libraries(offstage_universe PUBLIC offstage::core PRIVATE offstage_universe_internals)

offstage_test(universe_test
  test/determinism_test.cpp
  test/elevation_map_test.cpp
  test/heightfield_test.cpp
  test/region_test.cpp
  test/surface_test.cpp
  LINK offstage::universe offstage_universe_internals)
