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
};

}  // namespace
}  // namespace plugin

const plugin::Api* plugin_api() { return &plugin::api; }
