// Nothing outlives a pool: no thread, descriptor, zombie or orphan.

#include <csignal>

#include "fixture.hpp"

namespace test {
namespace {

using testing::EndsWith;

void expect_to_end(const std::string& process) {
  EXPECT_NO_THROW(wait_until([&] { return !is_running(std::stoi(process)); })) << process;
}

TEST_F(Processes, EndByThemselvesWhenTheirPoolDoes) {
  SKIP_IF_EMULATED();
  const Flag status;
  Service<Desk> service(script(R"("$0" desk; echo $? >"$1")", status.path));
  // A service that always has a tick due must not wait to be idle.
  started(service, service.submit<Desk::Metronome>({.count = 1'000'000'000, .every_ms = 0}));
  service.terminate();
  EXPECT_EQ(output_of("cat " + status.path), "0\n");
}

TEST_F(Processes, AreEndedByForceAtShutdownWhichNamesTheStuckJobs) {
  Pool pool = make_pool({.workers = 2});
  auto first = jam(pool);
  auto second = jam(pool);
  kill(child_processes().at(0), SIGSTOP);
  pool.terminate();
  EXPECT_EQ(outcome(first.get()), "terminated");
  EXPECT_EQ(outcome(second.get()), "terminated");
  EXPECT_THAT(book.warnings(), ElementsAre("worker 0 was ended by force in test.block",
                                           "worker 1 was ended by force in test.block"));
}

TEST_F(Processes, RaiseNoSigpipeAndBlockNobodyByNotReading) {
  SKIP_IF_EMULATED();
  ASSERT_NE(std::signal(SIGPIPE, SIG_DFL), SIG_ERR);
  Pool pool = make_pool();
  const int worker = worker_of(pool);
  kill(worker, SIGSTOP);
  auto large = pool.submit<Scale>({1, Buffer<float>(1'000'000)});
  wait_until([&] { return pool.stats().active == 1; });
  kill(worker, SIGKILL);
  EXPECT_EQ(outcome(large.get()), "worker_died");

  // This one says that it is ready, and lives on with its input closed.
  Pool deaf = make_pool(script(R"(exec <&-; "$0" </dev/null; exec sleep 100)"));
  EXPECT_THAT(error_of(deaf.submit<Ticket>({})), EndsWith("it closed its standard input"));
}

TEST_F(Processes, TakeTheirOwnChildrenWithThem) {
  SKIP_IF_EMULATED();
  const Flag file;
  Pool pool = make_pool(script(R"(sleep 100 & echo $! >"$1"; exec "$0")", file.path));
  worker_of(pool);
  const std::string first = output_of("cat " + file.path);
  EXPECT_EQ(outcome(pool.submit<Mishap>({Mishap::How::kill}).get()), "worker_died");
  expect_to_end(first);
  worker_of(pool);
  pool.terminate();
  expect_to_end(output_of("cat " + file.path));
}

TEST_F(Processes, CanBeTheProgramItselfAndDieWhenItIsKilled) {
  SKIP_IF_EMULATED();
  expect_to_end(output_of(R"(exec "$WORKER" own)"));
}

TEST_F(Processes, DieWithAnOwnerWhoseForkedChildLivesOn) {
  SKIP_IF_EMULATED();
  expect_to_end(output_of(R"(exec "$WORKER" fork)"));
}

TEST_F(Processes, TakeTheirOwnChildrenWithThemWhenTheOwnerIsKilled) {
  SKIP_IF_EMULATED();
  const Flag file;
  expect_to_end(output_of(
      R"(exec "$WORKER" own sh -c 'sleep 100 & echo $! >"$1"; "$0"' "$WORKER" )" + file.path));
  expect_to_end(output_of("cat " + file.path));
}

TEST_F(Processes, EndOutOfTheOwnersReachOnceTheirInputDoes) {
  SKIP_IF_EMULATED();
  // Like a worker on another machine, it is in no process group that the owner's death kills.
  expect_to_end(output_of(R"(exec "$WORKER" own setsid --wait "$WORKER" 2>/dev/null)"));
}

TEST_F(Processes, HoldNoMoreAfterAThousandCancels) {
  // A sanitizer starts a thread of its own along with the program's first.
  make_pool();
  const Census without_pool = Census::take();
  {
    Pool pool = make_pool({.workers = 1, .clock = time.clock(), .cancel_grace = 1s});
    worker_of(pool);
    const Census with_pool = Census::take();
    for (int cycle = 1; cycle <= 1000; ++cycle) {
      const bool polls = cycle % 20 != 0;
      auto job = started(pool, pool.submit<Block>({.poll = polls}));
      job.cancel();
      if (!polls) time.advance(1000);
      pool.pump();
      ASSERT_EQ(outcome(job.get()), "canceled");
    }
    worker_of(pool);
    EXPECT_THAT(book.warnings(), SizeIs(50));
    EXPECT_EQ(with_pool.excess(), 0);
  }
  EXPECT_EQ(without_pool.excess(), 0);
}

}  // namespace
}  // namespace test
