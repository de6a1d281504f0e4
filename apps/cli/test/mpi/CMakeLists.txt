if(NOT COMMAND offstage_mpi_test)
  return()
endif()

find_package(PNG REQUIRED)
offstage_test(mpi_commands_test commands_test.cpp LINK test_files PNG::PNG nlohmann_json::nlohmann_json)
target_include_directories(mpi_commands_test PRIVATE ..)
target_compile_definitions(mpi_commands_test PRIVATE
  MPIRUN="${PROJECT_SOURCE_DIR}/libs/mpi/test/mpirun.sh"
  NET="${PROJECT_SOURCE_DIR}/libs/search/games/nets/connect4.safetensors"
  OFFSTAGE_COMMAND="$<TARGET_FILE:offstage>"
  SAMPLE_TOOL="$<TARGET_FILE:sample_tool>")
add_dependencies(mpi_commands_test offstage sample_tool)
