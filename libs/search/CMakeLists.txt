offstage_library(search
  src/position.cpp)
target_link_libraries(offstage_search PUBLIC offstage::core)
# A fused multiply-add rounds once, so it would give another search than a target without one.
target_compile_options(offstage_search PUBLIC -ffp-contract=off PRIVATE -fno-math-errno)

if(NOT EMSCRIPTEN)
  add_subdirectory(src/native)
endif()

add_subdirectory(games)
