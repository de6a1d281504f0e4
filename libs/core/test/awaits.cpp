// Uses of co_await that some g++ gets wrong. With no macro this must build and exit with 0. With
// one of those below, g++ 12 must refuse it.

#include <array>
#include <offstage/offstage.hpp>
#include <string>
#include <vector>

namespace {

using namespace offstage;

struct Count {
  static constexpr std::string_view name = "count";
  static constexpr int version = 1;
  struct Request {
    std::vector<int> items;
  };
  using Response = int;
  static int run(const Request& request, Context& /*context*/) {
    return static_cast<int>(request.items.size());
  }
};

struct Length {
  static constexpr std::string_view name = "length";
  static constexpr int version = 1;
  using Request = std::string;
  using Response = int;
  static int run(const Request& text, Context& /*context*/) {
    return static_cast<int>(text.size());
  }
};

Job<int> count_to_six(Pool& pool) {
  const std::vector<int> items{1, 2, 3};
#if defined(BRACES)
  co_return co_await pool.submit<Count>({items});
#elif defined(NESTED)
  co_return co_await SourceChain<std::vector<Count::Request>, int>(pool.inbox())
      .submit(std::vector(2, Count::Request{items}));
#elif defined(PROGRESS)
  co_return co_await pool.submit<Length>("x").on_progress([items](Progress) {});
#elif defined(LAMBDA)
  Scope scope;
  co_return co_await scope.add(pool.submit([items] { return items.back(); }));
#else
  auto named = pool.submit<Count>({items});
  const int three = (co_await named).value();
  const int five = (co_await pool.submit([three] { return three + 2; })).value();
  co_return five + (co_await pool.submit<Length>("x")).value();
#endif
}

/// Its frame is too large for the inbox to reuse, so AddressSanitizer and glibc see it freed.
Job<int> wait_for(Pool& /*pool*/, Job<int> job) {
  std::array<volatile int, 1 << 20> large{};
  const int value = (co_await job).value();
  co_return value + large.back();
}

}  // namespace

int main() {
  Pool pool{threads(registry<Count, Length>()), {.workers = 1}};
  Job<int> orphan = Scope().add(pool.submit<Length>(""));
  const Result<int> first_wait = wait_for(pool, std::move(orphan)).get();
  const bool is_canceled = !first_wait && first_wait.error().code == ErrorCode::canceled;
  return is_canceled && count_to_six(pool).get() == 6 ? 0 : 1;
}
