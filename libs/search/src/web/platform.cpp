// Nets in a browser, or in Node. The other halves are js/download.js and js/onnx.js, whose methods
// fail only by rejecting: C++ cannot catch what JavaScript throws.

#include "platform.hpp"

#include <emscripten/val.h>

#include "offstage/web.hpp"

extern "C" {
emscripten::EM_VAL offstage_download();
emscripten::EM_VAL offstage_net();
bool offstage_has_webgpu();
}

namespace offstage::search::detail {
namespace {

using emscripten::val;

/// A JavaScript object that is closed with this.
class Owned {
 public:
  explicit Owned(emscripten::EM_VAL adopted) : object_(val::take_ownership(adopted)) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { object_.call<void>("close"); }

  const val* operator->() const { return &object_; }

 private:
  val object_;
};

/// Good until our memory next grows.
template <class T>
auto view_of(const T* numbers, std::size_t count) {
  return emscripten::typed_memory_view(count, numbers);
}

auto view_of(std::span<const std::byte> bytes) {
  return view_of(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
}

class WebNet final : public Net {
 public:
  auto open(const Backend& backend, std::span<const std::byte> model) {
    return settled(
        net_->call<val>("open", backend.ep, backend.module, backend.wasm, view_of(model)));
  }

  std::vector<std::string> inputs() const override { return names("inputNames"); }
  std::vector<std::string> outputs() const override { return names("outputNames"); }

  Steps<Done> run(const Tensor& input, std::span<Tensor> outputs) override {
    val shape = val::array();
    for (const std::int64_t size : input.shape) shape.call<void>("push", static_cast<double>(size));
    val wanted = val::array();
    for (const Tensor& output : outputs) wanted.call<void>("push", output.name);
    const auto numbers = view_of(input.numbers.data(), input.numbers.size());
    const auto results =
        co_await settled(net_->call<val>("run", input.name, shape, numbers, wanted));
    if (!results) co_return std::unexpected(results.error());
    for (std::size_t i = 0; i < outputs.size(); ++i) read((*results)[i], outputs[i]);
    co_return Done{};
  }

 private:
  std::vector<std::string> names(const char* which) const {
    return emscripten::vecFromJSArray<std::string>(net_->operator[]("session")[which]);
  }

  static void read(const val& from, Tensor& to) {
    const auto shape = emscripten::vecFromJSArray<int>(from["dims"]);
    to.shape.assign(shape.begin(), shape.end());
    to.numbers.resize(from["size"].as<std::size_t>());
    val(view_of(to.numbers.data(), to.numbers.size())).call<void>("set", from["data"]);
  }

  Owned net_{offstage_net()};
};

class WebPlatform final : public Platform {
 public:
  Steps<std::vector<std::byte>> fetch(std::string url, Listener& listener) const override {
    const Owned download(offstage_download());
    const auto opened = co_await settled(download->call<val>("open", url));
    if (!opened) co_return fetch_failure(opened.error().message);
    const auto total = opened->as<double>();
    std::uint64_t received = 0;
    while (total <= max_model_bytes && received <= max_model_bytes) {
      const auto chunk = co_await settled(download->call<val>("read"));
      if (!chunk) co_return fetch_failure(chunk.error().message);
      const auto size = chunk->as<int>();
      if (size < 0) {
        std::vector<std::byte> model(received);
        download->call<void>("copyTo", view_of(model));
        co_return model;
      }
      received += size;
      listener.loading(received, static_cast<std::uint64_t>(total));
    }
    co_return fetch_failure(past_max_model_bytes());
  }

  std::vector<Backend> candidates(std::vector<Backend> asked) const override {
    if (asked.empty()) asked.push_back({.name = "wasm", .ep = "wasm"});
    std::erase_if(asked, [](const Backend& backend) {
      return backend.ep == "webgpu" && !offstage_has_webgpu();
    });
    return asked;
  }

  Steps<std::unique_ptr<Net>> open(Backend backend,
                                   std::span<const std::byte> model) const override {
    if (backend.module.empty()) {
      co_return failure("its entry in backends needs a module: the URL of onnxruntime-web");
    }
    if (backend.wasm.empty()) {
      co_return failure("its entry in backends needs a wasm: the URL of its module's binary");
    }
    auto net = std::make_unique<WebNet>();
    const auto opened = co_await net->open(backend, model);
    if (!opened) co_return std::unexpected(opened.error());
    co_return std::move(net);
  }

  bool has_threads() const override { return false; }
};

}  // namespace

const Platform& this_platform() {
  static const WebPlatform platform;
  return platform;
}

}  // namespace offstage::search::detail
