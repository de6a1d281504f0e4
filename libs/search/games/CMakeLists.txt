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
target_link_libraries(offstage_games PUBLIC offstage::search)
target_compile_options(offstage_games PRIVATE -fno-math-errno)

if(OFFSTAGE_NATIVE_TESTS)
  find_package(nlohmann_json REQUIRED)
  find_package(ZLIB REQUIRED)
  # For any test that includes "shared_data.hpp".
  add_library(offstage_shared_data INTERFACE)
  target_include_directories(offstage_shared_data INTERFACE ../test)
  target_link_libraries(offstage_shared_data
    INTERFACE offstage::games nlohmann_json::nlohmann_json ZLIB::ZLIB)
endif()

offstage_test(games_test
  test/azul_oracle_test.cpp
  test/azul_rules_test.cpp
  test/azul_setup_test.cpp
  test/connect4_test.cpp
  test/strength_test.cpp
  LINK offstage_shared_data)
offstage_test(match_test ../test/match_test.cpp LINK offstage::games)
