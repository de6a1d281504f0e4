offstage_library(core
  src/log.cpp
  src/pages.cpp
  src/result.cpp
  src/shared.cpp
  src/standard.cpp
  src/test_kit.cpp
  src/text.cpp
  src/compose/coroutine.cpp
  src/compose/promise.cpp
  src/compose/relay.cpp
  src/compose/source_chain.cpp
  src/fork/board.cpp
  src/fork/fork_join.cpp
  src/job/block_pool.cpp
  src/job/inbox.cpp
  src/job/inbox_core.cpp
  src/job/inbox_life.cpp
  src/job/job.cpp
  src/job/keys.cpp
  src/job/nesting.cpp
  src/job/priority_list.cpp
  src/job/scope.cpp
  src/job/settle.cpp
  src/job/teardown.cpp
  src/pool/job_queue.cpp
  src/pool/pool.cpp
  src/pool/pool_core.cpp
  src/pool/scheduler.cpp
  src/pool/submitter.cpp
  src/pool/tally.cpp
  src/pool/time_limits.cpp
  src/pool/trace_log.cpp
  src/pool/waiting_jobs.cpp
  src/port/host.cpp
  src/port/inline_port.cpp
  src/port/job_values.cpp
  src/port/port_worker.cpp
  src/port/port_worker_ahead.cpp
  src/port/port_worker_life.cpp
  src/port/service_thread.cpp
  src/port/task_thread.cpp
  src/port/worker_end.cpp
  src/port/worker_thread.cpp
  src/service/runner.cpp
  src/service/service_client.cpp
  src/service/service_link.cpp
  src/task/catalog.cpp
  src/task/registry.cpp
  src/task/run.cpp)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  # It does not see that Scope::clear unlinks each job before it returns, and g++ 12 finds an
  # overlap in a literal plus a string.
  target_compile_options(offstage_core PRIVATE -Wno-dangling-pointer -Wno-restrict)
endif()

if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  target_compile_options(offstage_core PRIVATE -Wthread-safety)
endif()

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_sources(offstage_core PRIVATE
    src/platform/cores_linux.cpp src/platform/thread_linux.cpp src/platform/thread_posix.cpp)
elseif(WIN32)
  target_sources(offstage_core PRIVATE src/platform/cores_other.cpp src/platform/thread_windows.cpp)
else()
  target_sources(offstage_core PRIVATE src/platform/thread_other.cpp src/platform/thread_posix.cpp)
  if(NOT EMSCRIPTEN)
    target_sources(offstage_core PRIVATE src/platform/cores_other.cpp)
  endif()
endif()

if(EMSCRIPTEN)
  include(web_worker.cmake)
  add_subdirectory(src/web)
else()
  target_sources(offstage_core PRIVATE
    src/platform/alarm_thread.cpp src/platform/clock_native.cpp src/platform/native.cpp)
  target_link_libraries(offstage_core PUBLIC Threads::Threads)
endif()

add_subdirectory(src/wire)
if(OFFSTAGE_SINGLE_THREADED_TESTS)
  add_subdirectory(fuzz)
endif()
foreach(target codec envelope host owner)
  offstage_fuzz(${target})
endforeach()
if(OFFSTAGE_NATIVE_TESTS)
  add_subdirectory(test)
endif()
