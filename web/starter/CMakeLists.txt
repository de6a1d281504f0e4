cmake_minimum_required(VERSION 3.25)
project(starter LANGUAGES CXX)

add_subdirectory(node_modules/offstage/cpp offstage)

# The worker, and generated/tasks.js with the types of its tasks.
offstage_web_worker(tasks src/tasks.cpp OUTPUT_DIRECTORY ${PROJECT_SOURCE_DIR}/generated)
