# The peers are installed in the build folder, beside copies of the scripts that import them.
foreach(file IN ITEMS package.json peer.js task.js)
  configure_file(${file} ${file} COPYONLY)
endforeach()
add_custom_command(OUTPUT peers.installed
  COMMAND npm install --no-package-lock --ignore-scripts --no-audit --no-fund --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E touch peers.installed
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/package.json
  COMMENT "Installing Piscina and Tinypool")

add_executable(bench_process bare_pipe.cpp main.cpp node_peer.cpp peers.installed)
target_link_libraries(bench_process PRIVATE bench_support offstage::process)
target_compile_definitions(bench_process PRIVATE PEER_SCRIPT="${CMAKE_CURRENT_BINARY_DIR}/peer.js")
