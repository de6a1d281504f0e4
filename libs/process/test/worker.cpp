// The worker of the process tests. With `own` or `fork` it is instead an owner of itself.

#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <offstage/process.hpp>

#include "support/census.hpp"
#include "support/desk.hpp"
#include "support/helpers.hpp"
#include "support/mishaps.hpp"
#include "support/no_threads.hpp"

namespace {

using namespace offstage;

/// Prints the id of a worker that is stuck in a job, and dies with no chance to clean up.
void own_and_die(const Workers& workers, bool forks = false) {
  Pool pool(workers, {.workers = 1});
  const int worker = pool.submit<test::ProcessId>({}).get().value();
  test::started(pool, pool.submit<test::Block>({.poll = false}));
  std::printf("%d\n", worker);
  std::fflush(stdout);
  if (forks && fork() == 0) {
    // Outlives the owner, and the test's patience unless the worker ends.
    close(STDOUT_FILENO);
    for (int tries = 0; tries < 4000 && test::is_running(worker); ++tries) usleep(10'000);
    _exit(0);
  }
  std::raise(SIGKILL);
}

}  // namespace

int main(int argc, char** argv) {
  const rlimit no_core_dumps{};
  setrlimit(RLIMIT_CORE, &no_core_dumps);
  serve_if_worker(test::tasks_and_mishaps());

  const std::string_view role = argc > 1 ? argv[1] : "";
  if (role == "desk") return serve(test::desk(), nullptr);
  if (role == "debt") return serve(service<test::Desk>(-1));
  if (role == "starved") return test::NoThreads(), serve(test::tasks_and_mishaps(), nullptr);
  if (role == "fork") own_and_die(processes(), true);
  if (role == "own") own_and_die(argc > 2 ? processes({argv + 2, argv + argc}) : processes());
  return serve(test::tasks_and_mishaps(), nullptr);
}
