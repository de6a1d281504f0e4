offstage_library(net
  src/file/metadata.cpp
  src/file/read_weights.cpp
  src/file/safetensors.cpp
  src/kernel/choice.cpp
  src/kernel/highway.cpp
  src/layer.cpp
  src/net.cpp
  src/runner.cpp)
# Highway has this file include itself, once for each instruction set. With that pass, GCC keeps each
# sum twice, as two types of vector, and runs out of registers.
set_source_files_properties(src/kernel/highway.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fno-tree-pre>)

if(NOT EMSCRIPTEN AND CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  target_sources(offstage_net PRIVATE src/kernel/platform/${CMAKE_SYSTEM_PROCESSOR}.cpp)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    target_sources(offstage_net PRIVATE src/kernel/platform/amx.cpp)
  endif()
  target_compile_definitions(offstage_net PRIVATE HWY_COMPILE_ALL_ATTAINABLE)
else()
  target_sources(offstage_net PRIVATE src/kernel/platform/fixed.cpp)
  target_compile_definitions(offstage_net PRIVATE HWY_COMPILE_ONLY_STATIC)
endif()
if(EMSCRIPTEN) # A program's objects must all agree with the core on the kind of exceptions.
  target_compile_options(offstage_net PUBLIC -fwasm-exceptions -msimd128)
  target_link_options(offstage_net PUBLIC -fwasm-exceptions)
endif()

# Highway's headers are enough, without their assertions.
find_path(OFFSTAGE_HWY_INCLUDE_DIR hwy/highway.h REQUIRED)
target_include_directories(offstage_net SYSTEM PRIVATE ${OFFSTAGE_HWY_INCLUDE_DIR})
target_compile_definitions(offstage_net PRIVATE HWY_IS_DEBUG_BUILD=0 HWY_DISABLE_PCLMUL_AES)
# The kernels need whole vectors, so the fallback is Highway's emulation of them.
set(targets HWY_AVX3_DL|HWY_AVX2|HWY_SSE4|HWY_NEON_BF16|HWY_NEON_WITHOUT_AES|HWY_WASM|HWY_EMU128)
target_compile_definitions(offstage_net PRIVATE
  HWY_BROKEN_EMU128=0 "HWY_DISABLED_TARGETS=(~(${targets}))" JSON_NO_IO)
# A fused multiply-add rounds once, so it would give other bits than a target without one.
target_compile_options(offstage_net PRIVATE -ffp-contract=off)

find_path(OFFSTAGE_JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)
target_include_directories(offstage_net SYSTEM PRIVATE ${OFFSTAGE_JSON_INCLUDE_DIR})
offstage_use_boost(offstage_net)

if(OFFSTAGE_TESTS)
  add_subdirectory(test)
endif()
offstage_fuzz(net LINK offstage_net_testing)
