cmake_minimum_required(VERSION 3.25)
project(hello LANGUAGES CXX)

# Configure with -DOFFSTAGE_URL=<a git URL, or a checkout's path>.
include(FetchContent)
FetchContent_Declare(offstage GIT_REPOSITORY ${OFFSTAGE_URL} GIT_TAG main)
FetchContent_MakeAvailable(offstage)

add_executable(hello hello.cpp)
target_link_libraries(hello PRIVATE offstage::core)
