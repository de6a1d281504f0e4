# Each example is a whole program that checks its own result, and each is a test.
foreach(example blur composition event_loop replay service voxels)
  add_executable(example_${example} ${example}.cpp)
  target_link_libraries(example_${example} PRIVATE offstage::core)
  add_test(NAME Example.${example} COMMAND example_${example})
endforeach()
add_test(NAME Manual.QuotesTheExamples COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_snippets.sh)
