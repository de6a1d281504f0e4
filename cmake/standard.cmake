# Which C++ standard Offstage is built as. The build and the installed package both read this.

# _offstage_standard_in_flags(RESULT): the year in CMAKE_CXX_FLAGS' last -std=, or else empty.
function(_offstage_standard_in_flags result)
  set(${result} "" PARENT_SCOPE)
  if(CMAKE_CXX_FLAGS MATCHES ".*[-/]std[=:](c|gnu)\\+\\+([0-9a-z]+)")
    set(${result} ${CMAKE_MATCH_2} PARENT_SCOPE)
  endif()
endfunction()

# _offstage_chosen_standard(RESULT): 20 or 23, whichever is nearer to what the project states. It is
# empty if the project states none.
function(_offstage_chosen_standard result)
  _offstage_standard_in_flags(in_flags)
  set(${result} "" PARENT_SCOPE)
  foreach(stated IN ITEMS ${OFFSTAGE_CXX_STANDARD} ${CMAKE_CXX_STANDARD} ${in_flags})
    if(stated MATCHES "^(98|0.|1.|20|2a)$")
      set(${result} 20 PARENT_SCOPE)
    else()
      set(${result} 23 PARENT_SCOPE)
    endif()
    break()
  endforeach()
endfunction()
