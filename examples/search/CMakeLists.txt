add_executable(hearts main.cpp)
target_link_libraries(hearts PRIVATE offstage::search_cli)

offstage_test(hearts_test hearts_test.cpp LINK offstage::search)
