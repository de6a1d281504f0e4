# JSON for reflected types. It is internal: the command line and the search's protocol share it.
find_path(OFFSTAGE_JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)

offstage_library(json src/read.cpp src/write.cpp)
target_include_directories(offstage_json SYSTEM PRIVATE ${OFFSTAGE_JSON_INCLUDE_DIR})
target_compile_definitions(offstage_json PRIVATE JSON_NO_IO)
target_link_libraries(offstage_json PUBLIC offstage::core)

offstage_test(json_test test/json_test.cpp LINK offstage::json)
