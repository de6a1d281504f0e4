offstage_library(search
  src/builtin_evaluator.cpp
  src/checked_rules.cpp
  src/choice.cpp
  src/forest/forest.cpp
  src/forest/gumbel.cpp
  src/game_net.cpp
  src/head_forms.cpp
  src/head_reader.cpp
  src/integer_evaluator.cpp
  src/level.cpp
  src/match/contender.cpp
  src/match/game.cpp
  src/match/standing.cpp
  src/net_evaluator.cpp
  src/onnx/activation.cpp
  src/onnx/batch_sizes.cpp
  src/onnx/external_data.cpp
  src/onnx/form.cpp
  src/onnx/input_layout.cpp
  src/onnx/output_names.cpp
  src/onnx/protobuf.cpp
  src/onnx/tensor.cpp
  src/player.cpp
  src/position.cpp
  src/quickest_end.cpp
  src/random_games.cpp
  src/session.cpp
  src/thinking.cpp
  src/tree/back_up.cpp
  src/tree/descend.cpp
  src/tree/select.cpp
  src/tree/store.cpp
  src/tree/tree.cpp)
target_link_libraries(offstage_search PUBLIC offstage::core offstage::net)
# A fused multiply-add rounds once, so it would give another search than a target without one.
target_compile_options(offstage_search PUBLIC -ffp-contract=off PRIVATE -fno-math-errno)

# Apart, so that users of the typed service link no JSON.
offstage_library(search_protocol
  src/protocol.cpp src/protocol_fields.cpp src/protocol_requests.cpp)
target_link_libraries(offstage_search_protocol PUBLIC offstage::search PRIVATE offstage::json)

if(EMSCRIPTEN)
  add_subdirectory(src/web)
else()
  add_subdirectory(src/native)
endif()
include(${PROJECT_SOURCE_DIR}/cmake/ship_net.cmake)
add_subdirectory(games)

offstage_test(search_test
  test/choice_test.cpp
  test/level_test.cpp
  test/memory_test.cpp
  test/reference_test.cpp
  test/session_test.cpp
  test/strength_test.cpp
  LINK offstage::search)

offstage_test(protocol_test
  test/azul_nets_test.cpp
  test/external_data_test.cpp
  test/head_forms_test.cpp
  test/native_test.cpp
  test/net_form_test.cpp
  test/protocol_order_test.cpp
  test/protocol_test.cpp
  LINK offstage::search_protocol offstage_shared_data)

if(OFFSTAGE_NATIVE_TESTS AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test(NAME Game.PaddedStateDoesNotCompile
    COMMAND ${CMAKE_CXX_COMPILER} ${CMAKE_CXX23_STANDARD_COMPILE_OPTION} -fsyntax-only -DSEARCHES
      -I${CMAKE_CURRENT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/libs/core/include
      -idirafter${OFFSTAGE_PFR_INCLUDE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/test/padded_state.cpp)
  set_tests_properties(Game.PaddedStateDoesNotCompile PROPERTIES
    PASS_REGULAR_EXPRESSION "Padded.*State is hashed as bytes, so it must have no padding")
  # So that lint knows how it is compiled.
  add_library(padded_state OBJECT EXCLUDE_FROM_ALL test/padded_state.cpp)
  target_link_libraries(padded_state PRIVATE offstage::search)
endif()

offstage_fuzz(onnx LINK offstage::search)
offstage_fuzz(search LINK offstage::games offstage::json offstage::search_protocol)
