#pragma once

#include <offstage/process.hpp>

#include "conformance/suite.hpp"
#include "support/census.hpp"
#include "support/files.hpp"
#include "support/mishaps.hpp"
#include "support/system.hpp"

/// For a test that starts one of the host's programs, such as `sh`.
#ifdef EMULATED
#define SKIP_IF_EMULATED() GTEST_SKIP() << "the emulator cannot start the host's programs"
#else
#define SKIP_IF_EMULATED() static_cast<void>(0)
#endif

namespace test {

inline void expect_to_end(int process) {
  EXPECT_NO_THROW(wait_until([&] { return !is_running(process); })) << process;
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
  /// Expects the pool to give its worker up, for that cause.
  static void expect_no_start(const Workers& workers, const std::string& cause) {
    LogBook log;
    Pool pool(workers, {.workers = 1, .log = log.log()});
    EXPECT_EQ(error_of(pool.submit<Ticket>({})), "unavailable: no worker could start: " + cause);
    EXPECT_FALSE(pool.available());
    EXPECT_THAT(log.warnings(), testing::Contains("worker 0 did not start: " + cause).Times(5));
  }
  /// A running job that nothing but a kill will end.
  static Job<Empty> jam(Pool& pool, const JobOptions& options = {}) {
    return started(pool, pool.submit<Block>({.poll = false}, options));
  }

  LogBook book;
  FakeClock time;
};

}  // namespace test
