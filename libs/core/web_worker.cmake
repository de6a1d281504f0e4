# Links TARGET as an ES module that loads in a page, a worker or Node, under a strict policy too.
function(_offstage_es_module target)
  set(before ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/js/before_loading.js)
  target_link_options(${target} PRIVATE
    -sMODULARIZE -sEXPORT_ES6 -sEXPORT_NAME=createModule -sENVIRONMENT=web,worker
    -sDYNAMIC_EXECUTION=0 -sALLOW_MEMORY_GROWTH --pre-js=${before}
    -sASSERTIONS=0) # One of them refuses Node, which has not been named as an environment.
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${before})
endfunction()

# offstage_web_worker(NAME SOURCES... [LINK TARGETS...] [OUTPUT_DIRECTORY DIR])
#
# Builds a program whose main returns offstage::serve(...) as the executable target NAME, giving
#   NAME.worker.js, .wasm and .d.ts       the worker
#   NAME.js and NAME.d.ts                 its tasks and their types, for JavaScript callers
function(offstage_web_worker name)
  cmake_parse_arguments(PARSE_ARGV 1 worker "" OUTPUT_DIRECTORY LINK)
  set(scripts ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/js)
  add_executable(${name} ${worker_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE offstage::core ${worker_LINK})
  set_target_properties(${name} PROPERTIES SUFFIX .worker.js)
  if(worker_OUTPUT_DIRECTORY)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${worker_OUTPUT_DIRECTORY})
  endif()

  _offstage_es_module(${name})
  # Running out of memory or stack is the worker's death, and never silent damage.
  target_link_options(${name} PRIVATE --extern-post-js=${scripts}/worker_entry.js
    -sABORTING_MALLOC -sSTACK_SIZE=1MB -sSTACK_OVERFLOW_CHECK=2)

  file(GLOB generator ${scripts}/generate/*.mjs)
  set_property(TARGET ${name} APPEND PROPERTY LINK_DEPENDS ${scripts}/worker_entry.js ${generator})
  add_custom_command(TARGET ${name} POST_BUILD VERBATIM
    COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${scripts}/generate/main.mjs $<TARGET_FILE:${name}>)
endfunction()
