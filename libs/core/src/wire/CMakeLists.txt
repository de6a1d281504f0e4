target_include_directories(offstage_core SYSTEM
  PUBLIC $<BUILD_INTERFACE:${OFFSTAGE_PFR_INCLUDE_DIR}>
  PRIVATE ${OFFSTAGE_MSGPACK_INCLUDE_DIR})
if(offstage_standard EQUAL 20)
  target_include_directories(offstage_core SYSTEM
    PUBLIC $<BUILD_INTERFACE:${OFFSTAGE_EXPECTED_INCLUDE_DIR}>)
endif()
# The parser never enters an array or map, so it needs no stack.
target_compile_definitions(offstage_core PRIVATE MSGPACK_NO_BOOST MSGPACK_EMBED_STACK_SIZE=0)

target_sources(offstage_core PRIVATE
  decode.cpp
  encode.cpp
  envelope.cpp
  fault.cpp
  reader.cpp
  schema.cpp
  shared_cache.cpp
  shared_ledger.cpp
  value.cpp
  writer.cpp)

if(OFFSTAGE_SINGLE_THREADED_TESTS)
  add_subdirectory(../../test/wire test)
endif()
