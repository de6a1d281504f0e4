offstage_search_worker(hearts worker.cpp OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/site)
