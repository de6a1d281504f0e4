offstage_library(atmosphere src/atmosphere.cpp)
target_link_libraries(offstage_atmosphere PUBLIC offstage::core)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS shaders/*.wgsl)
offstage_embed_wgsl(planet_shaders.hpp offstage::planet::wgsl ${shaders})

offstage_library(gpu_tiles
  src/tiles/gpu_tiles.cpp
  src/tiles/kernel.cpp
  src/tiles/kernel_code.cpp
  src/tiles/maker.cpp
  src/tiles/packed_body.cpp)
target_include_directories(offstage_gpu_tiles PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR} src/${offstage_platform})
target_link_libraries(offstage_gpu_tiles
  PUBLIC offstage::universe PRIVATE offstage::gpu $<BUILD_INTERFACE:offstage_universe_flags>)

offstage_library(planet
  src/flight/destination.cpp
  src/flight/flight.cpp
  src/flight/pilot.cpp
  src/flight/site.cpp
  src/flight/worlds.cpp
  src/scene/graph.cpp
  src/scene/palette.cpp
  src/scene/scene.cpp)
target_include_directories(offstage_planet PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(offstage_planet
  PUBLIC offstage::atmosphere offstage::render_plan offstage::universe)
if(NOT EMSCRIPTEN)
  target_sources(offstage_planet PRIVATE src/scene/renderer_link.cpp)
  target_link_libraries(offstage_planet PUBLIC offstage::render)
endif()

offstage_test(planet_test
  test/atmosphere_test.cpp
  test/drawing_test.cpp
  test/flight_test.cpp
  test/gpu_tiles_test.cpp
  LINK offstage::planet offstage::gpu_tiles offstage::gpu_harness)
if(OFFSTAGE_NATIVE_TESTS)
  target_include_directories(planet_test PRIVATE ../universe/test)
  target_compile_definitions(planet_test PRIVATE
    OFFSTAGE_DEFAULT_PLATES="${CMAKE_CURRENT_SOURCE_DIR}/test/plates")
endif()
