# Sets `offstage_standard`, and how Offstage's own sources are compiled, whatever the project around
# them does.

include(${CMAKE_CURRENT_LIST_DIR}/standard.cmake)
_offstage_chosen_standard(offstage_standard)

if(NOT offstage_standard EQUAL 20)
  block()
    set(CMAKE_CXX_STANDARD 23)
    include(CheckCXXSymbolExists)
    check_cxx_symbol_exists(__cpp_lib_expected version OFFSTAGE_HAS_EXPECTED)
  endblock()
  if(OFFSTAGE_HAS_EXPECTED)
    set(offstage_standard 23)
  elseif(NOT offstage_standard)
    set(offstage_standard 20)
  else()
    unset(OFFSTAGE_HAS_EXPECTED CACHE)
    message(FATAL_ERROR "As C++23 Offstage needs std::expected, which ${CMAKE_CXX_COMPILER_ID} "
      "${CMAKE_CXX_COMPILER_VERSION} does not have with its standard library. Build it as C++20")
  endif()
endif()
set(CMAKE_CXX_STANDARD ${offstage_standard})

# A task's exception is its job's failure, so Offstage needs them even where its user has none. These
# come after the project's flags. SHELL: keeps CMake from dropping them as repeats of earlier ones.
if(MSVC)
  add_compile_options("SHELL:/EHsc /GR")
elseif(EMSCRIPTEN) # There -fexceptions means JavaScript's, and the core uses WebAssembly's.
  add_compile_options("SHELL:-Xclang -fcxx-exceptions -Xclang -fexceptions -frtti")
else()
  add_compile_options("SHELL:-fexceptions -frtti")
endif()

if(PROJECT_IS_TOP_LEVEL AND NOT MSVC)
  add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
endif()
if(CMAKE_UNITY_BUILD) # GCC takes an included source for a header.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()

# offstage_offer_standard(TARGET): what links the target gets Offstage's standard, unless it has
# chosen one.
function(offstage_offer_standard target)
  set(feature $<$<NOT:$<BOOL:$<TARGET_PROPERTY:CXX_STANDARD>>>:cxx_std_${offstage_standard}>)
  _offstage_standard_in_flags(in_flags)
  if(in_flags)
    set(feature $<INSTALL_INTERFACE:${feature}>)
  endif()
  target_compile_features(${target} INTERFACE ${feature})
endfunction()
