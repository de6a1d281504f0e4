# Part of the offstage executable only, so that offstage::cli needs neither a GPU nor SDL.
add_library(offstage_render_cli STATIC
  command.cpp
  json_input.cpp
  pattern.cpp
  script.cpp
  session.cpp
  steps.cpp
  watchdog.cpp)
# Its time goes in waiting for frames, and JSON and regular expressions are slow to optimise.
target_compile_options(offstage_render_cli PRIVATE -Og)
target_link_libraries(offstage_render_cli
  PUBLIC offstage::cli offstage_cli11
  PRIVATE offstage::render_protocol offstage::render_sdl offstage_world_cli)
