#include "offstage/process.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <stdexcept>
#include <utility>

#include "offstage/thread_options.hpp"
#include "process_port.hpp"

namespace offstage {
namespace {

/// Without that call each worker would run all of `main`, and start workers of its own.
std::atomic<bool> called_serve_if_worker = false;

Workers workers_running(detail::Command command) {
  return ports([shared = std::make_shared<const detail::Command>(std::move(command))](int index) {
    return detail::make_process_port(shared, index);
  });
}

}  // namespace

Workers processes(std::vector<std::string> command) {
  if (command.empty()) throw std::invalid_argument("a worker's command is empty");
  if (std::ranges::any_of(
          command, [](const std::string& word) { return word.find('\0') != std::string::npos; })) {
    throw std::invalid_argument("a worker's command holds a NUL character");
  }
  return workers_running(detail::command_of(std::move(command)));
}

Workers processes() {
  if (!called_serve_if_worker.load()) {
    throw std::logic_error(
        "offstage::processes() makes this program its own worker: call "
        "offstage::serve_if_worker(registry) at the top of main");
  }
  return workers_running(detail::this_program_as_worker());
}

void serve_if_worker(const Registry& registry, Log log) {
  called_serve_if_worker.store(true);
  if (!detail::this_program_is_worker()) return;
  std::ignore = set_up_this_thread("offstage-worker", ThreadPriority::background);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): it stands for the return from main
  std::exit(serve(registry, std::move(log)));
}

}  // namespace offstage
