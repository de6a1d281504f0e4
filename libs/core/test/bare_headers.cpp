// Built with -fno-exceptions -fno-rtti, as many engines are. It exits with 0 if the pool works so.

#include <offstage/offstage.hpp>

#if defined(MSGPACK_VERSION_MAJOR) || defined(__cpp_exceptions) || defined(__cpp_rtti)
#error "this file must see no msgpack, no exceptions and no RTTI"
#endif

#if __cplusplus > 202002L
static_assert(std::is_same_v<offstage::Result<int>, std::expected<int, offstage::Error>>);
#endif

namespace {

struct Sum {
  static constexpr std::string_view name = "test.sum";
  static constexpr int version = 1;
  struct Request {
    offstage::Buffer<int> numbers;
    offstage::Shared<std::vector<int>> more;
  };
  struct Response {
    int sum;
  };
  static offstage::Steps<Response> run(Request request, offstage::Context& context) {
    for (const int number : request.numbers) context.local<int>() += number;
    co_await context.step();
    co_return {context.local<int>() + request.more->front()};
  }
};

int sum_on(const offstage::Workers& workers) {
  offstage::Pool pool(workers);
  offstage::Scope scope;
  int sum = 0;
  scope.add(pool.submit<Sum>({{1, 2}, offstage::Shared(std::vector{4})}))
      .then([&](offstage::Result<Sum::Response> result) { sum = result ? result->sum : -1; });
  pool.drain();

  const auto length = [](std::size_t begin, std::size_t end) {
    return static_cast<int>(end - begin);
  };
  offstage::TaskGroup group(pool);
  group.run([&] { sum = pool.parallel_reduce(100, sum, length, std::plus()); });
  group.wait();
  return sum;
}

}  // namespace

int main() {
  const auto tasks = offstage::registry<Sum>();
  return sum_on(offstage::threads(tasks)) == 107 && sum_on(offstage::inlined(tasks)) == 107 ? 0 : 1;
}
