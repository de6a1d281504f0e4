# Each shader becomes a string in shaders.hpp. The browser's demo imports the same files.
set(shaders "#pragma once\n")
foreach(name camera cull panel post shard sky)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.wgsl)
  file(READ ${name}.wgsl code)
  string(APPEND shaders "inline constexpr const char* ${name}_wgsl = R\"wgsl(${code})wgsl\";\n")
endforeach()
file(CONFIGURE OUTPUT shaders.hpp CONTENT "@shaders@" @ONLY)

add_executable(example_crowd main.cpp measure.cpp panel.cpp scene.cpp)
target_include_directories(example_crowd PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(example_crowd PRIVATE -O1)
target_link_libraries(example_crowd PRIVATE offstage::render_sdl offstage_cli11)
add_test(NAME Example.crowd
  COMMAND example_crowd --headless --instances 2000 --size 320x180 --frames 5)
