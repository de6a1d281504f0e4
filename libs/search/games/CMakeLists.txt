offstage_library(games
  src/azul/apply_task.cpp
  src/azul/encode.cpp
  src/azul/evaluate.cpp
  src/azul/rules.cpp
  src/azul/setup.cpp
  src/azul/text.cpp
  src/connect4/evaluate.cpp
  src/connect4/rules.cpp
  src/connect4/setup.cpp)
# Each game's files use its namespace, and the two have names in common.
file(GLOB azul_sources src/azul/*.cpp)
file(GLOB connect4_sources src/connect4/*.cpp)
set_source_files_properties(${azul_sources} PROPERTIES UNITY_GROUP azul)
set_source_files_properties(${connect4_sources} PROPERTIES UNITY_GROUP connect4)
set_target_properties(offstage_games PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_libraries(offstage_games PUBLIC offstage::search)
target_compile_options(offstage_games PRIVATE -fno-math-errno)

# offstage_ship_our_nets(TARGET): each of nets/GAME.safetensors.
function(offstage_ship_our_nets target)
  file(GLOB nets CONFIGURE_DEPENDS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/nets/*.safetensors)
  foreach(net IN LISTS nets)
    cmake_path(GET net STEM game)
    offstage_ship_net(${target} ${game} ${net})
  endforeach()
endfunction()
if(NOT EMSCRIPTEN) # There they are files beside a program.
  offstage_ship_our_nets(offstage_games)
endif()

if(OFFSTAGE_NATIVE_TESTS)
  find_package(nlohmann_json REQUIRED)
  find_package(ZLIB REQUIRED)
  # For any test that includes "shared_data.hpp".
  add_library(offstage_shared_data INTERFACE)
  target_include_directories(offstage_shared_data INTERFACE ../test)
  target_link_libraries(offstage_shared_data
    INTERFACE offstage::games nlohmann_json::nlohmann_json test_files ZLIB::ZLIB)
endif()

offstage_test(games_test
  test/azul_oracle_test.cpp
  test/azul_rules_test.cpp
  test/azul_setup_test.cpp
  test/connect4_test.cpp
  test/quickest_end_test.cpp
  test/shipped_test.cpp
  test/strength_test.cpp
  LINK offstage_shared_data)
offstage_test(match_test ../test/match_test.cpp LINK offstage::games)
