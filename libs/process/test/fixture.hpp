#pragma once

#include <cstdio>
#include <memory>
#include <offstage/process.hpp>

#include "conformance/suite.hpp"
#include "support/census.hpp"
#include "support/mishaps.hpp"

/// For a test that starts one of the host's programs, such as `sh`.
#ifdef EMULATED
#define SKIP_IF_EMULATED() GTEST_SKIP() << "the emulator cannot start the host's programs"
#else
#define SKIP_IF_EMULATED() static_cast<void>(0)
#endif

namespace test {

/// A shell script in which `$0` is the worker program and `$1` is `argument`.
inline Workers script(const std::string& text, const std::string& argument = "") {
  return processes({"sh", "-c", text, WORKER, argument});
}

/// What a shell command prints. `$WORKER` is the worker program.
inline std::string output_of(const std::string& command) {
  const std::string line = "WORKER='" WORKER "'; " + command;
  // NOLINTNEXTLINE(bugprone-command-processor): as a user would call it
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(line.c_str(), "r"), pclose);
  std::string text;
  for (int letter = 0; (letter = std::fgetc(pipe.get())) != EOF;) text += static_cast<char>(letter);
  return text;
}

/// The code and the message of a job's error.
template <class T>
std::string error_of(Job<T> job) {
  const Result<T> result = job.get();
  return result ? "ok" : outcome(result) + ": " + result.error().message;
}

/// Every test also checks that it leaves no child process, alive or zombie.
class Processes : public testing::Test {
 protected:
  void TearDown() override { EXPECT_THAT(child_processes(), IsEmpty()); }

  Pool make_pool(PoolOptions options = {.workers = 1},
                 const Workers& workers = processes({WORKER})) {
    options.log = book.log();
    return Pool(workers, std::move(options));
  }
  Pool make_pool(const Workers& workers) { return make_pool({.workers = 1}, workers); }

  static int worker_of(Pool& pool) { return pool.submit<ProcessId>({}).get().value(); }
  /// A running job that nothing but a kill will end.
  static Job<Empty> jam(Pool& pool, const JobOptions& options = {}) {
    return started(pool, pool.submit<Block>({.poll = false}, options));
  }

  LogBook book;
  FakeClock time;
};

}  // namespace test
