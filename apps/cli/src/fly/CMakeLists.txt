add_library(offstage_fly STATIC cockpit.cpp command.cpp overlay.cpp tour.cpp)
target_link_libraries(offstage_fly
  PUBLIC offstage_world_cli offstage::planet PRIVATE offstage::render_sdl)
