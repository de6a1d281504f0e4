// A Windows program as users write them, built both with and without a console. It is a worker, or
// with `own FILE CONSOLE_PROGRAM` an owner that writes what it finds to that file.

#include "probe.hpp"

#include <cstdlib>
#include <fstream>
#include <offstage/process.hpp>

#include "platform/win32.hpp"
#include "support/mishaps.hpp"

namespace test {
namespace {

struct Console {
  static constexpr std::string_view name = "test.console";
  static constexpr int version = 1;
  using Request = Empty;
  using Response = std::string;
  static std::string run(Empty /*request*/, Context& /*context*/) {
    if (GetConsoleCP() == 0) return "no console";
    return GetConsoleWindow() == nullptr ? "a console with no window" : "a console window";
  }
};

void own(const std::string& file, const std::string& console_program) {
  using offstage::processes;
  std::ofstream found(file, std::ios::binary);
  offstage::Pool own_kind(processes(), {.workers = 1, .log = nullptr});
  found << own_kind.submit<Console>({}).get().value() << '\n';
  found << own_kind.submit<Print>({}).get().value() << " bytes of input\n";
  found << own_kind.submit<Mishap>({Mishap::How::abort}).get().error().message << '\n';
  offstage::Pool other_kind(processes({console_program}), {.workers = 1});
  found << other_kind.submit<Console>({}).get().value() << '\n';
}

}  // namespace
}  // namespace test

// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
int WINAPI wWinMain(HINSTANCE /*instance*/, HINSTANCE /*earlier*/, LPWSTR /*line*/, int /*show*/) {
  using namespace test;
  const auto all = offstage::registry<Arguments, Scribble, Console, Print, Mishap>();
  offstage::serve_if_worker(all);
  if (__argc != 4 || std::wstring_view(__wargv[1]) != L"own") return offstage::serve(all);
  own(offstage::detail::to_utf8(__wargv[2]), offstage::detail::to_utf8(__wargv[3]));
  return 0;
}
