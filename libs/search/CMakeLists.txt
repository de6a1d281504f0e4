offstage_library(search
  src/position.cpp)
target_link_libraries(offstage_search PUBLIC offstage::core)
# A fused multiply-add rounds once, so it would give another search than a target without one.
target_compile_options(offstage_search PUBLIC -ffp-contract=off PRIVATE -fno-math-errno)

if(NOT EMSCRIPTEN)
  add_subdirectory(src/native)
endif()

# Apart, so that users of the typed service link no JSON. Its header is src/protocol.hpp.
offstage_library(search_protocol src/protocol.cpp src/protocol_fields.cpp src/protocol_requests.cpp)
target_include_directories(offstage_search_protocol
  INTERFACE src PRIVATE ${PROJECT_SOURCE_DIR}/libs/core/src)
target_link_libraries(offstage_search_protocol PUBLIC offstage::search PRIVATE offstage::json)

add_subdirectory(games)
