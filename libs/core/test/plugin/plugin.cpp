#include <memory>

#include "plugin/api.hpp"
#include "plugin/namesakes.hpp"

struct NativeWindow {};

namespace plugin {
namespace {

using offstage::Handle;

struct First {
  static constexpr std::string_view name = "plugin.first";
  static constexpr int version = 1;
  using Request = FirstOf;
  using Response = int;
  static int run(const Request& request, offstage::Context& /*context*/) {
    return request.numbers->front();
  }
};

struct Keeper {
  std::shared_ptr<int> kept;
};

void work(offstage::Pool& pool, const std::shared_ptr<int>& kept) {
  const auto keep = [&kept](offstage::Context& context) {
    context.local<Keeper>().kept = kept;
    context.parallel_for(100, [](std::size_t, std::size_t) {});
    return std::string(99, 'x');
  };
  for (const bool blocking : {false, true}) {
    auto first = pool.submit(
        keep, {.deadline = std::chrono::hours(1), .blocking = blocking, .label = "plugin.keep"});
    after(std::move(first))
        .submit(pool, [](const std::string&) {})
        .transform([] {})
        .then([kept](const auto&) {});
  }
  pool.submit<First>({Numbers(std::vector{1})});
  pool.post([kept] {}, {.label = "plugin.post"});
  offstage::TaskGroup(pool).run([kept] {});
  pool.pump(offstage::forever, offstage::Delivery::by_priority);
}

constexpr Api api{
    .counter = [](int count) { return Handle(std::make_shared<Counter>(Counter{count})); },
    .window = [] { return Handle(std::make_shared<NativeWindow>()); },
    .box = [] { return Handle(std::make_shared<Box<char, int>>()); },
    .namesakes =
        [] {
          std::vector<Handle> handles;
          namesakes(handles);
          return handles;
        },
    .count = [](offstage::Context& context) { ++context.local<Counter>().count; },
    .count_locally = count_locally,
    .attach = [](std::vector<float> numbers) { return offstage::Attachment(std::move(numbers)); },
    .share = [](int number) { return Numbers(std::vector{number}); },
    .tasks = offstage::registry<First>,
    .work = work,
};

}  // namespace
}  // namespace plugin

const plugin::Api* plugin_api() { return &plugin::api; }
