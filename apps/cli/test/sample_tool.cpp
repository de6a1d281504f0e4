#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <offstage/cli.hpp>
#include <stdexcept>
#include <string>

namespace {

struct Scale {
  static constexpr std::string_view name = "sample.scale";
  static constexpr int version = 3;
  struct Request {
    offstage::Buffer<float> values;
    float factor = 2;
    std::optional<std::string> label;
    static constexpr std::array<std::string_view, 1> optional_fields{"factor"};
  };
  struct Response {
    offstage::Buffer<float> values;
    std::optional<std::string> label;
  };

  static Request example() { return {.values = {1, 0.5}}; }

  static offstage::Result<Response> run(Request request, offstage::Context& /*context*/) {
    if (request.factor == 0) return offstage::failure("the factor is \"zero\"", "zero");
    if (request.factor < 0) throw std::domain_error("the factor is negative");
    for (float& value : request.values) value *= request.factor;
    return Response{std::move(request.values), std::move(request.label)};
  }
};

/// Finishes only once the job numbered `after` has run, which makes jobs finish out of order.
struct Follow {
  static constexpr std::string_view name = "sample.follow";
  static constexpr int version = 1;
  struct Request {
    int number;
    int after;
  };
  using Response = int;

  static int run(Request request, offstage::Context& /*context*/) {
    static std::atomic<int> latest{0};
    for (int seen = latest; seen < request.after; seen = latest) latest.wait(seen);
    if (request.after == 0) latest = request.number;
    latest.notify_all();
    return request.number;
  }
};

/// Prints in every usual way, as a task that is being debugged does. It may then crash.
struct Shout {
  static constexpr std::string_view name = "sample.shout";
  static constexpr int version = 1;
  struct Request {
    bool crash;
  };
  using Response = bool;

  static bool run(Request request, offstage::Context& /*context*/) {
    std::puts("puts");
    std::cout << "cout\n";
    const bool wrote = write(STDOUT_FILENO, "write\n", 6) == 6;
    if (request.crash) std::raise(SIGKILL);
    return wrote;
  }
};

}  // namespace

int main(int argc, char** argv) {
  return offstage::cli::main(argc, argv, offstage::registry<Scale, Follow, Shout>());
}
