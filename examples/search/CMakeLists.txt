add_compile_options(-O2) # A game's rules are the search's inner loop.

add_executable(hearts main.cpp)
target_link_libraries(hearts PRIVATE offstage::search_cli)

add_executable(nim nim.cpp)
target_link_libraries(nim PRIVATE offstage::search_cli)
# Whoever leaves a multiple of four wins.
add_test(NAME Example.nim COMMAND sh -c "echo hint | $<TARGET_FILE:nim> play --sims 1000000")
set_tests_properties(Example.nim PROPERTIES PASS_REGULAR_EXPRESSION "Your move: \n  [+]1.00  1, proven")

offstage_test(hearts_test hearts_test.cpp LINK offstage::search)
