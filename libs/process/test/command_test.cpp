// What can be a worker, and what happens when it will not start.

#include <algorithm>

#include "fixture.hpp"

namespace test {
namespace {

using testing::Contains;
using testing::EndsWith;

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
  EXPECT_EQ(output_of("cat " + file.path), odd);
}

TEST_F(Processes, SendWhatATaskPrintsToStandardErrorAndGiveItNoInput) {
  SKIP_IF_EMULATED();
  const Flag file;
  Pool pool = make_pool({.workers = 1, .send_ahead = 1}, script(R"("$0" 2>"$1")", file.path));
  auto printing = pool.submit<Print>({});
  EXPECT_EQ(pool.submit<Echo>({7}).get().value().number, 7);
  EXPECT_EQ(printing.get(), 0);
  EXPECT_EQ(output_of("cat " + file.path), "printf cout write child\n");
}

TEST_F(Processes, AreGivenUpWithTheCauseAfterFiveFailuresToStart) {
  SKIP_IF_EMULATED();
  for (
      const auto& [workers, cause] : std::vector<std::pair<Workers, std::string>>{
          {processes({"/no/such/worker"}),
           R"(cannot run "/no/such/worker": No such file or directory)"},
          {script("exit 7"), "exited with status 7"},
          {script(R"(echo 'Welcome back'; "$0")"),
           R"(it wrote "Welcome back" before the first frame; its standard output is for frames alone)"},
          {processes({WORKER, "debt"}), "the desk is in debt"}}) {
    LogBook log;
    Pool pool(workers, {.workers = 1, .log = log.log()});
    EXPECT_EQ(error_of(pool.submit<Ticket>({})), "unavailable: no worker could start: " + cause);
    EXPECT_FALSE(pool.available());
    EXPECT_THAT(log.warnings(), Contains("worker 0 did not start: " + cause).Times(5));
  }
}

TEST_F(Processes, AreKilledIfNotReadyWithinTheStartLimit) {
  SKIP_IF_EMULATED();
  Pool pool = make_pool({.workers = 1, .start_limit = 20ms}, processes({"sleep", "100"}));
  EXPECT_THAT(error_of(pool.submit<Ticket>({})), EndsWith("not ready within the start limit"));
}

TEST_F(Processes, AreStartedAgainAfterLongerAndLongerWaits) {
  std::vector<double> failed_at;
  const auto log = [&](LogLevel /*level*/, std::string_view line) {
    if (line.find("did not start") != std::string_view::npos)
      failed_at.push_back(steady_milliseconds());
  };
  Pool pool(processes({"false"}), {.workers = 1, .log = log});
  EXPECT_EQ(outcome(pool.submit<Ticket>({}).get()), "unavailable");
  ASSERT_THAT(failed_at, SizeIs(5));
  EXPECT_GE(failed_at[2] - failed_at[1], 10);
  EXPECT_GE(failed_at[3] - failed_at[2], 20);
  EXPECT_GE(failed_at[4] - failed_at[3], 40);
}

TEST_F(Processes, LoseNoJobToAFailedStart) {
  SKIP_IF_EMULATED();
  const Flag tried;
  Pool pool = make_pool(script(R"(test -e "$1" && exec "$0"; touch "$1")", tried.path));
  EXPECT_EQ(pool.submit<Ticket>({}).get(), 1);
  EXPECT_THAT(book.warnings(), ElementsAre("worker 0 did not start: exited with status 0"));
}

TEST_F(Processes, RefuseACommandThatCannotBeOne) {
  EXPECT_THROW(processes(std::vector<std::string>{}), std::invalid_argument);
  EXPECT_THROW(processes({"sh", std::string("a\0b", 3)}), std::invalid_argument);
  EXPECT_THROW(processes(), std::logic_error);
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

}  // namespace
}  // namespace test
