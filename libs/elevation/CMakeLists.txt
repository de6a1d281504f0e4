offstage_library(elevation_client src/client/downloads.cpp src/client/open.cpp)
target_link_libraries(offstage_elevation_client PUBLIC offstage::universe)
if(NOT "elevation" IN_LIST offstage_chosen)
  if(offstage_all)
    add_custom_target(offstage_elevation_reader VERBATIM
      COMMAND ${CMAKE_COMMAND} -E echo "${offstage_elevation_missing}"
      COMMAND ${CMAKE_COMMAND} -E false)
  endif()
  return()
endif()

offstage_library(elevation
  src/pyramid/discover.cpp
  src/pyramid/images.cpp
  src/pyramid/pyramid.cpp
  src/sampling/basins.cpp
  src/sampling/describe.cpp
  src/sampling/filters.cpp
  src/sampling/gaps.cpp
  src/sampling/ground.cpp
  src/sampling/sample.cpp
  src/sampling/survey.cpp
  src/tasks.cpp)
target_link_libraries(offstage_elevation PUBLIC offstage::elevation_client)
offstage_use_boost(offstage_elevation)
if(EMSCRIPTEN)
  target_sources(offstage_elevation PRIVATE src/web/platform.cpp)
  target_link_libraries(offstage_elevation PRIVATE embind)
  offstage_js_libraries(offstage_elevation js/download.js)
  return()
endif()

target_sources(offstage_elevation PRIVATE
  src/native/download.cpp
  src/native/file.cpp
  src/native/folder.cpp
  src/native/gdal.cpp
  src/native/open_path.cpp
  src/native/placement.cpp
  src/native/sidecars.cpp
  src/native/units.cpp)
target_link_libraries(offstage_elevation PRIVATE offstage::gdal offstage::curl)
if(NOT offstage_all)
  return()
endif()

add_executable(offstage_elevation_reader src/native/reader_main.cpp)
set_target_properties(offstage_elevation_reader PROPERTIES OUTPUT_NAME offstage-elevation)
target_link_libraries(offstage_elevation_reader PRIVATE offstage::elevation offstage::process)

offstage_test(elevation_test
  test/file_test.cpp
  test/layering_test.cpp
  test/made_files.cpp
  test/pyramid_test.cpp
  test/sampling_test.cpp
  test/tile_server.cpp
  LINK offstage::elevation offstage::gdal offstage::process test_files)
if(TARGET elevation_test)
  target_compile_definitions(elevation_test PRIVATE READER="$<TARGET_FILE:offstage_elevation_reader>")
  add_dependencies(elevation_test offstage_elevation_reader)
endif()
