#include <offstage/offstage.hpp>
#include <offstage/web.hpp>

namespace {

using offstage::Context;

template <class T>
struct Echo {
  static constexpr std::string_view name = std::same_as<T, int> ? "bench.number" : "bench.buffer";
  static constexpr int version = 1;
  using Request = T;
  using Response = T;
  static T run(T request, Context& /*context*/) { return request; }
};

void work_for_a_millisecond() {
  for (const double end = offstage::steady_milliseconds() + 1;
       offstage::steady_milliseconds() < end;) {
  }
}

struct Polls {
  static constexpr std::string_view name = "bench.polls";
  static constexpr int version = 1;
  /// Milliseconds of work.
  using Request = int;
  using Response = int;
  static int run(int units, Context& context) {
    context.progress(0, 1);
    for (; units > 0 && !context.canceled(); --units) work_for_a_millisecond();
    return units;
  }
};

struct Steps : Polls {
  static constexpr std::string_view name = "bench.steps";
  static offstage::Steps<int> run(int units, Context& context) {
    context.progress(0, 1);
    for (; units > 0; --units) {
      work_for_a_millisecond();
      co_await context.step();
    }
    co_return units;
  }
};

}  // namespace

int main() {
  return offstage::serve(
      offstage::registry<Echo<int>, Echo<offstage::Buffer<std::uint8_t>>, Polls, Steps>());
}
