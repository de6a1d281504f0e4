# The splitter's own files, since the rest of offstage::cli is slow to build.
add_executable(fuzz_json json_target.cpp ../src/json_scanner.cpp ../src/splitter.cpp)
target_link_libraries(fuzz_json PRIVATE fuzz_support offstage::json)
if(NOT OFFSTAGE_FUZZ)
  add_test(NAME FuzzSeeds.json COMMAND fuzz_json)
endif()
