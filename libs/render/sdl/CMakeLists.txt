# Apart, so that offstage::render does not depend on SDL.
offstage_library(render_sdl src/sdl_window.cpp)
target_link_libraries(offstage_render_sdl PUBLIC offstage::render SDL3::SDL3)
