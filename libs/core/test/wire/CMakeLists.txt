offstage_test(wire_test
  buffer_test.cpp
  envelope_test.cpp
  refusal_test.cpp
  shared_test.cpp
  table_test.cpp
  LINK offstage::core)
target_include_directories(wire_test PRIVATE ../../src)
if(NOT offstage_foreign_abi) # No package has RapidCheck for those, nor its source.
  find_package(rapidcheck REQUIRED)
  target_sources(wire_test PRIVATE hostile_test.cpp)
  target_link_libraries(wire_test PRIVATE counted_allocations rapidcheck)
endif()

# refused_type(CASE CULPRIT REASON): refused_types.cpp must not compile for the struct CASE, and the
# compiler must name the culprit, then give the reason.
function(refused_type case culprit reason)
  add_test(NAME WireTypes.${case}DoesNotCompile
    COMMAND ${CMAKE_CXX_COMPILER} ${CMAKE_CXX${offstage_standard}_STANDARD_COMPILE_OPTION}
      -fsyntax-only
      -I${PROJECT_SOURCE_DIR}/libs/core/include -idirafter${OFFSTAGE_PFR_INCLUDE_DIR}
      -DCASE=${case} ${CMAKE_CURRENT_SOURCE_DIR}/refused_types.cpp)
  set_tests_properties(WireTypes.${case}DoesNotCompile PROPERTIES
    PASS_REGULAR_EXPRESSION "${culprit}.*offstage: ${reason}|offstage: ${reason}.*${culprit}")
endfunction()

# Sanitizers would add nothing to these.
if(NOT MSVC AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  refused_type(Pointer "const char ?\\*" "this type cannot be sent")
  refused_type(View "basic_string_view<char>" "this type cannot be sent")
  refused_type(NonAggregate "Secretive" "this type cannot be sent")
  refused_type(ConstField "const int" "this type cannot be sent")
  refused_type(PaddedBuffer "Buffer<Padded>" "a Buffer holds numbers")
  refused_type(NestedOptional "optional<std::optional<int" "this optional is ambiguous")
  refused_type(OptionalShared "optional<offstage::Shared<int" "this optional is ambiguous")
  refused_type(MisspeltOptionalField "MisspeltOptionalField" "optional_fields must name")
endif()
