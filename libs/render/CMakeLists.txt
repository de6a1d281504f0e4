# Rows, graph texts and plans: all that needs no GPU.
offstage_library(render_plan
  src/graph/graphviz.cpp
  src/graph/plan.cpp
  src/graph/source.cpp
  src/graph/strays.cpp
  src/graph/syntax.cpp
  src/graph/text.cpp
  src/rows/arena.cpp
  src/rows/mailbox.cpp
  src/rows/memory.cpp
  src/rows/publisher.cpp
  src/rows/row_set.cpp
  src/rows/row_store.cpp
  src/rows/rows.cpp)
target_link_libraries(offstage_render_plan PUBLIC offstage::core)
offstage_test(render_plan_test test/rows_test.cpp LINK offstage::render_plan)
if(OFFSTAGE_SINGLE_THREADED_TESTS)
  target_sources(render_plan_test PRIVATE test/graph_test.cpp test/plan_test.cpp)
endif()
offstage_fuzz(graph LINK offstage::render_plan)
if(NOT "render" IN_LIST offstage_chosen)
  return()
endif()

offstage_library(render
  src/engine.cpp
  src/engine_requests.cpp
  src/${offstage_platform}/destroy.cpp
  src/stage/canvas.cpp
  src/stage/decoder.cpp
  src/stage/governor.cpp
  src/stage/layouts.cpp
  src/stage/loadout.cpp
  src/stage/make_steps.cpp
  src/stage/mips.cpp
  src/stage/pipeline_specs.cpp
  src/stage/profiler.cpp
  src/stage/recipe.cpp
  src/stage/resource_set.cpp
  src/stage/compact_texels.cpp
  src/stage/stage.cpp
  src/stage/step_list.cpp
  src/stage/texture_cache.cpp
  src/stage/upscale.cpp
  src/stage/vetting.cpp)
target_link_libraries(offstage_render PUBLIC offstage::render_plan offstage::gpu)
if(NOT EMSCRIPTEN)
  target_sources(offstage_render PRIVATE
    src/native/bitmap.cpp
    src/native/loop.cpp
    src/native/renderer.cpp
    src/native/service.cpp
    src/native/surface.cpp)
else()
  set_source_files_properties(src/rows/mailbox.cpp PROPERTIES COMPILE_OPTIONS -matomics)
endif()
if("render_sdl" IN_LIST offstage_chosen)
  add_subdirectory(sdl)
endif()
if(NOT offstage_all)
  return()
endif()

# Apart, so that users of the typed client link no JSON.
offstage_library(render_protocol src/protocol.cpp src/protocol_values.cpp)
target_include_directories(offstage_render_protocol PUBLIC protocol/include)
target_include_directories(offstage_render_protocol SYSTEM PUBLIC ${OFFSTAGE_JSON_INCLUDE_DIR})
target_link_libraries(offstage_render_protocol PUBLIC offstage::render)

if(EMSCRIPTEN)
  add_subdirectory(src/web)
endif()

offstage_test(render_test
  test/drawing_test.cpp
  test/features_test.cpp
  test/loop_test.cpp
  test/memory_test.cpp
  test/mutation_test.cpp
  test/protocol_test.cpp
  test/refusal_test.cpp
  test/renderer_test.cpp
  test/resolution_test.cpp
  test/surface_test.cpp
  LINK offstage::render_protocol counted_allocations)
offstage_fuzz(render LINK offstage::render_protocol)
