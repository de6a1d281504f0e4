// What only Windows has: command lines, batch files, programs with no console, and exceptions.

#include <filesystem>

#include "fixture.hpp"
#include "platform/win32.hpp"
#include "probe.hpp"

namespace test {
namespace {

namespace fs = std::filesystem;
using testing::EndsWith;
using testing::ThrowsMessage;

/// A temporary folder that holds the console probe under another name.
struct Folder {
  explicit Folder(const fs::path& program) {
    fs::create_directory(path);
    fs::copy_file(CONSOLE_PROBE, path / program);
  }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    // Windows may hold a program's file for a moment after it has ended.
    wait_until([this] {
      std::error_code error;
      return fs::remove_all(path, error), !error;
    });
  }

  const fs::path path = Flag().path + " folder";
};

TEST_F(Processes, GetTheirArgumentsAsTheyAre) {
  const std::vector<std::string> odd{
      "plain", "",       "a b",       "\t",     "a\nb",      "\"",
      "\"\"",  R"(a\)",  R"(a b\)",   R"(\\")", R"(\"\)",    R"(a\\b)",
      "*",     "%PATH%", "a&b|c^d>e", "'é'",    "日本語 🎲", "x (offstage worker)"};
  for (const char* program : {CONSOLE_PROBE, GUI_PROBE}) {
    std::vector<std::string> command = odd;
    command.insert(command.begin(), program);
    EXPECT_EQ(make_pool(processes(command)).submit<Arguments>({}).get(), odd) << program;
  }
}

TEST_F(Processes, AreLookedUpInPathAndNotInTheWorkingFolder) {
  const Folder folder(L"wörker 1.2.exe");
  const fs::path usual = fs::current_path();
  fs::current_path(folder.path);
  expect_no_start(processes({"wörker 1.2"}),
                  R"(cannot run "wörker 1.2.exe": No such file or directory)");
  EXPECT_EQ(make_pool(processes({"./wörker 1.2", "a"})).submit<Arguments>({}).get().value().at(0),
            "a");
  fs::current_path(usual);

  const std::string path = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe)
  set_variable("PATH", (path + ";;\"" + folder.path.string() + '"').c_str());
  EXPECT_EQ(make_pool(processes({"wörker 1.2", "b"})).submit<Arguments>({}).get().value().at(0),
            "b");
  set_variable("PATH", path.c_str());
}

TEST_F(Processes, RefuseACommandThatWindowsWouldChange) {
  for (const auto& [command, cause] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"work.bat", "a&b"}, "batch file"},
           {{R"(C:\tools\work.CMD)"}, "batch file"},
           {{WORKER, "\xff"}, "not UTF-8"},
           {{WORKER, std::string(40'000, 'a')}, "longer than"}}) {
    const auto name_it = [&words = command] { processes(words); };
    EXPECT_THAT(name_it, ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
  }
  // Windows drops the dots and spaces at the end of a file's name.
  const Folder folder("work.bat");
  const std::string disguised = (folder.path / "work.bat. .").string();
  expect_no_start(processes({disguised}),
                  "cannot run \"" + disguised + ".exe\": No such file or directory");
}

TEST_F(Processes, NameTheExceptionThatEndedThem) {
  for (const char* program : {CONSOLE_PROBE, GUI_PROBE}) {
    EXPECT_THAT(error_of(make_pool(processes({program})).submit<Scribble>({})),
                EndsWith("its worker died: exception 0xC0000005 (access violation)"));
  }
  EXPECT_EQ(offstage::detail::describe_exit(0xC0001234), "exception 0xC0001234");
  EXPECT_EQ(offstage::detail::describe_exit(0xFFFFFFFF), "exited with status -1");
}

TEST_F(Processes, OfAProgramWithNoConsoleWorkAndShowNoWindow) {
  const Flag file;
  run_program({GUI_PROBE, "own", file.path, CONSOLE_PROBE});
  EXPECT_EQ(contents_of(file.path), "no console\n0 bytes of input\ntest.mishap: its worker died: " +
                                        causes.abort + "\na console with no window\n");
}

TEST(WindowsErrors, OfAShortageHaveTheCodesThatAPortWaitsOut) {
  using offstage::detail::portable_code;
  EXPECT_EQ(portable_code(ERROR_COMMITMENT_LIMIT), std::errc::not_enough_memory);
  EXPECT_EQ(portable_code(ERROR_TOO_MANY_OPEN_FILES), std::errc::too_many_files_open);
  EXPECT_EQ(portable_code(ERROR_NO_SYSTEM_RESOURCES), std::errc::resource_unavailable_try_again);
  EXPECT_EQ(portable_code(ERROR_BAD_EXE_FORMAT).value(), ERROR_BAD_EXE_FORMAT);
}

}  // namespace
}  // namespace test
