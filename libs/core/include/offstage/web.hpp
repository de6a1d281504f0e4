#pragma once

// For programs that Emscripten compiles.

#include <emscripten/val.h>

#include <string>

#include "offstage/detail/web/settlement.hpp"
#include "offstage/log.hpp"
#include "offstage/registry.hpp"
#include "offstage/workers.hpp"

namespace offstage {

/// Module Web Workers, or in Node `worker_threads`. `url` is a `NAME.worker.js` that
/// `offstage_web_worker` built, relative to the page, or in Node to the working directory.
Workers web_workers(const std::string& url);

/// The `main` of such a worker returns this. Unlike the one for processes it returns at once, and
/// serves from the event loop, so nothing that a task uses may be a local of `main`.
[[nodiscard]] int serve(const Registry& registry, Log log = log_warnings);

/// For Steps: `Result<emscripten::val> value = co_await offstage::settled(promise);`. A rejection
/// is a `task_failed` with its message. Meanwhile the worker sleeps, but for ticks, messages and
/// more urgent jobs. If the job is cancelled, the promise's outcome is ignored.
[[nodiscard]] inline detail::Settlement settled(emscripten::val promise) {
  return detail::Settlement(std::move(promise));
}

}  // namespace offstage
