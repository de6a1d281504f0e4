// Workers behind shells and relays, and what else only POSIX systems have.

#include "shell.hpp"

#include <algorithm>
#include <csignal>

namespace test {
namespace {

using testing::EndsWith;
using How = Mishap::How;

TEST_F(Processes, CanBeAnyCommandThatPassesBytesOn) {
  SKIP_IF_EMULATED();
  std::vector<float> values(1'000'000);
  std::ranges::generate(values, [next = 0.0F]() mutable { return next++; });
  std::vector<float> doubled = values;
  for (float& value : doubled) value *= 2;

  for (const char* text : {R"("$0"; true)", R"(cat | "$0" | cat)",
                           R"(dd bs=1021 status=none | "$0" | dd bs=509 status=none)"}) {
    Pool pool = make_pool({.workers = 1, .send_ahead = 4}, script(text));
    auto large = pool.submit<Scale>({2, std::vector(values)});
    auto held = started(pool, pool.submit<Block>({}));
    held.cancel();
    EXPECT_EQ(pool.submit<Ticket>({}).get(), 2) << text;
    EXPECT_TRUE(large.get().value().values.release() == doubled) << text;
  }
  EXPECT_THAT(book.warnings(), IsEmpty());
}

TEST_F(Processes, GetTheirArgumentsAsTheyAre) {
  SKIP_IF_EMULATED();
  const std::string odd = "a b; $(c) 'é\"\n";
  const Flag file;
  Pool pool = make_pool(
      processes({"sh", "-c", R"(printf %s "$1" >"$2"; exec "$0")", WORKER, odd, file.path}));
  worker_of(pool);
  EXPECT_EQ(contents_of(file.path), odd);
}

TEST_F(Processes, LoseNoJobToAFailedStart) {
  SKIP_IF_EMULATED();
  const Flag tried;
  Pool pool = make_pool(script(R"(test -e "$1" && exec "$0"; touch "$1")", tried.path));
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 1);
  EXPECT_THAT(book.warnings(), ElementsAre("worker 0 did not start: exited with status 0"));
}

TEST_F(Processes, ServeUntilTheirInputEndsAndRefuseWhatIsNoFrame) {
  SKIP_IF_EMULATED();
  const auto fed = [](const std::string& input) {
    return output_of("printf '" + input + R"(' | "$WORKER" 2>&1 >/dev/null; echo $?)");
  };
  EXPECT_EQ(fed(""), "0\n");
  EXPECT_EQ(fed("hello\\n"), "offstage: a worker was sent \"hello\" before the first frame\n2\n");
  EXPECT_EQ(fed(R"(\301OFS\5)"), "offstage: a worker was sent half a frame\n2\n");
  EXPECT_THAT(fed(R"(\301OFS\377\377\377\377\0\0\0\0)"), EndsWith("limit of 1073741824\n2\n"));
  EXPECT_THAT(output_of(R"("$WORKER" 2>&1 </dev/ptmx; echo $?)"), EndsWith("not a terminal\n2\n"));
}

TEST_F(Processes, AreSeenToDieBehindAShellOrARelay) {
  SKIP_IF_EMULATED();
  Pool shell = make_pool(script(R"(exec 2>/dev/null; "$0"; exit $?)"));
  EXPECT_THAT(error_of(shell.submit<Mishap>({How::abort})), HasSubstr("signal 6 (SIGABRT)"));
  // Neither the first `cat` nor the `sleep` ends with the worker, and both hold the shell's pipes.
  for (const char* text : {R"(exec 2>/dev/null; cat | "$0" | cat)", R"(sleep 100 & exec "$0")"}) {
    Pool pool = make_pool(script(text));
    EXPECT_EQ(outcome(pool.submit<Mishap>({How::kill}).get()), "worker_died") << text;
    EXPECT_EQ(pool.submit<Ticket>({}).get(), 1) << text;
  }
}

TEST_F(Processes, GiveUpTheJobsSentAheadWhenTheyStopBehindARelay) {
  SKIP_IF_EMULATED();
  Pool pool = make_pool({.workers = 2}, script(R"(cat | "$0" | cat)"));
  auto other = started(pool, pool.submit<Block>({}));
  const int worker = worker_of(pool);
  for (int run = 0; run < 200; ++run) pool.submit<Ticket>({}).get().value();

  suspend_process(worker);
  std::vector<Job<int>> jobs(20);
  for (Job<int>& job : jobs) job = pool.submit<Ticket>({});
  wait_until([&] { return pool.stats().active > 1; });
  other.cancel();
  pump_until(pool, [&] { return std::ranges::count_if(jobs, &Job<int>::settled) == 19; });
  kill_process(worker);
  EXPECT_EQ(outcome(jobs[0].get()), "worker_died");
}

TEST_F(Processes, EndByThemselvesWhenTheirPoolDoes) {
  SKIP_IF_EMULATED();
  const Flag status;
  Service<Desk> service(script(R"("$0" desk; echo $? >"$1")", status.path));
  // A service that always has a tick due must not wait to be idle.
  started(service, service.submit<Desk::Metronome>({.count = 1'000'000'000, .every_ms = 0}));
  service.terminate();
  EXPECT_EQ(contents_of(status.path), "0\n");
}

TEST_F(Processes, RaiseNoSigpipe) {
  SKIP_IF_EMULATED();
  ASSERT_NE(std::signal(SIGPIPE, SIG_DFL), SIG_ERR);
  // This one says that it is ready, and lives on with its input closed.
  Pool deaf = make_pool(script(R"(exec <&-; "$0" </dev/null; exec sleep 100)"));
  EXPECT_THAT(error_of(deaf.submit<Ticket>({})), EndsWith("it closed its standard input"));
}

TEST_F(Processes, DieWithAnOwnerWhoseForkedChildLivesOn) {
  SKIP_IF_EMULATED();
  expect_to_end(std::stoi(output_of(R"(exec "$POSIX_WORKER" fork)")));
}

TEST_F(Processes, EndOutOfTheOwnersReachOnceTheirInputDoes) {
  SKIP_IF_EMULATED();
  // Like a worker on another machine, it is in no process group that the owner's death kills.
  expect_to_end(
      std::stoi(output_of(R"(exec "$POSIX_WORKER" own setsid --wait "$WORKER" 2>/dev/null)")));
}

TEST_F(Processes, DieBehindAShellWhenTheOwnerIsKilled) {
  SKIP_IF_EMULATED();
  const Flag file;
  expect_to_end(std::stoi(
      output_of(R"(exec "$POSIX_WORKER" own sh -c 'sleep 100 & echo $! >"$1"; "$0"' "$WORKER" )" +
                file.path)));
  expect_to_end(std::stoi(contents_of(file.path)));
}

}  // namespace
}  // namespace test
