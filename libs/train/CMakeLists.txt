offstage_library(train
  src/encoding.cpp
  src/folder.cpp
  src/ladder.cpp
  src/learner.cpp
  src/train_call.cpp
  src/learning_schedule.cpp
  src/posix/child.cpp
  src/posix/files.cpp
  src/rated_games.cpp
  src/report.cpp
  src/samples.cpp
  src/self_play.cpp
  src/self_play_feed.cpp
  src/symmetries.cpp
  src/train.cpp
  src/rating_round.cpp)
target_link_libraries(offstage_train PUBLIC offstage::search PRIVATE offstage::json)

offstage_test(train_test
  test/folder_test.cpp
  test/ladder_test.cpp
  test/self_play_test.cpp
  test/symmetries_test.cpp
  LINK test_files offstage::train offstage::games offstage_net_testing)

if(COMMAND offstage_mpi_test)
  offstage_ranks_program(train_ranks_test test/ranks_test.cpp)
  target_link_libraries(train_ranks_test PRIVATE offstage::train offstage::games offstage_net_testing)
  offstage_mpi_test(SelfPlayEqualsThreads -n 3 $<TARGET_FILE:train_ranks_test>)
endif()
