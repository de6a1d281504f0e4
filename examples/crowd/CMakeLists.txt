# The browser's demo imports the same files.
offstage_embed_wgsl(shaders.hpp crowd::wgsl
  camera.wgsl cull.wgsl panel.wgsl post.wgsl shard.wgsl sky.wgsl)

add_executable(example_crowd main.cpp measure.cpp panel.cpp scene.cpp)
target_include_directories(example_crowd PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(example_crowd PRIVATE -O1)
target_link_libraries(example_crowd PRIVATE offstage::render_sdl offstage_cli11)
add_test(NAME Example.crowd
  COMMAND example_crowd --headless --instances 2000 --size 320x180 --frames 5)
