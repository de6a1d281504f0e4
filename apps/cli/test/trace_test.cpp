#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>

#include "shell.hpp"

namespace offstage::cli::testing {
namespace {

using ::testing::HasSubstr;

const std::string run = word(SAMPLE_TOOL) + " run sample.scale --workers 1 ";
const std::string bake = word(OFFSTAGE_COMMAND) + " bake --level 0 ";
const std::string request = "{\"values\":[1]}\n";

/// Runs the command, and gives the file `t.json` as its output.
Outcome traced(const std::string& command, const std::string& input = request) {
  return shell("{ " + command + "; } >answers; status=$?; cat t.json; exit $status", input);
}

std::ptrdiff_t runs_in(const std::string& trace, const std::string& task) {
  const auto events = nlohmann::json::parse(trace).at("traceEvents");
  return std::count_if(events.begin(), events.end(), [&](const nlohmann::json& event) {
    return event.at("ph") == "X" && event.at("name") == task;
  });
}

TEST(TraceFlag, RecordsEveryJobOnEveryPortFailuresIncluded) {
  for (const char* port : {"inline", "thread", "process"}) {
    const Outcome ran =
        traced(run + "--trace t.json --port " + port, request + R"({"values":[],"factor":0})");
    EXPECT_EQ(ran.status, 1);
    EXPECT_EQ(runs_in(ran.out, "sample.scale"), 2) << port;
  }
}

TEST(TraceFlag, RecordsABake) {
  const Outcome baked = traced(bake + "--trace t.json --port process");
  EXPECT_EQ(baked.status, 0);
  EXPECT_EQ(runs_in(baked.out, "universe.generateHeightfield"), 6);
}

TEST(TraceFlag, IsWrittenWhenTheResultsCannotBe) {
  const Outcome ran = traced(run + "--trace t.json >/dev/full");
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(runs_in(ran.out, "sample.scale"), 1);
}

TEST(TraceFlag, IsCheckedBeforeTheWork) {
  for (const auto& [path, cause] : {std::pair{"no/t.json", "No such file or directory"},
                                    {".", "it is a directory"},
                                    {"''", "no file name"},
                                    {"in", "the file of standard input"},
                                    {"out", "the file of standard output"},
                                    {"/dev/stderr", "the file of standard error"}}) {
    const Outcome ran = shell(run + "--trace " + path, request);
    EXPECT_EQ(ran.status, 2) << path;
    EXPECT_EQ(ran.out, "");
    EXPECT_THAT(ran.err, HasSubstr(cause));
  }
  EXPECT_THAT(shell(bake + "--out map.png --trace ./map.png").err, HasSubstr("the file of --out"));
}

TEST(TraceFlag, LeavesAnOlderFileAloneAfterAWrongCall) {
  for (const std::string& command : {word(SAMPLE_TOOL) + " run sample.scael",
                                     bake + "--elevation t.json --elevation-range=0,1"}) {
    const Outcome ran = traced("echo old >t.json; " + command + " --trace t.json");
    EXPECT_EQ(ran.status, 2);
    EXPECT_EQ(ran.out, "old\n");
  }
}

TEST(TraceFlag, IsNeverLeftHalfWritten) {
  // The limit, of 512 bytes, lets the answer through but not the trace.
  const Outcome ran = traced("echo old >t.json; (ulimit -f 1; " + run + "--trace t.json)");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, HasSubstr(R"(cannot write "t.json": File too large)"));
  EXPECT_EQ(ran.out, "old\n");
}

}  // namespace
}  // namespace offstage::cli::testing
