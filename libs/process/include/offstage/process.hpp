#pragma once

#include <string>
#include <vector>

#include "offstage/log.hpp"
#include "offstage/registry.hpp"
#include "offstage/workers.hpp"

namespace offstage {

/// Each worker is a run of `command`, spoken to over its standard input and output. The first word
/// is looked up in `PATH`, and no shell is involved. Throws `std::invalid_argument` if there is no
/// word, or one holds a NUL.
Workers processes(std::vector<std::string> command);

/// Each worker is another run of this program, without arguments. Throws `std::logic_error` unless
/// `serve_if_worker` has been called.
Workers processes();

/// Call it at the top of `main`. In a worker that `processes()` started it serves `registry` and
/// exits. Otherwise it returns at once.
void serve_if_worker(const Registry& registry, Log log = log_warnings);

/// Runs jobs on this thread until standard input ends, and returns an exit status. From this call
/// on, what the program prints to standard output goes to standard error, and its standard input is
/// empty. If the owner has gone and a task will not end, it ends the process. `log` hears of failed
/// jobs and dropped messages, and may be null.
[[nodiscard]] int serve(const Registry& registry, Log log = log_warnings);

}  // namespace offstage
