// Nets in a browser, or in Node. The other halves are js/download.js and js/onnx.js, whose methods
// fail only by rejecting: C++ cannot catch what JavaScript throws.

#include "platform.hpp"
#include "offstage/detail/web/view.hpp"

#include <emscripten/val.h>

#include <map>

#include "offstage/detail/text.hpp"
#include "offstage/web.hpp"
#include "onnx/external_data.hpp"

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

using offstage::detail::view_of;

Element element_of(const std::string& type) {
  if (type == "float16") return Element::float16;
  if (type == "float32") return Element::float32;
  return type == "float64" ? Element::float64 : Element::other;
}

std::vector<std::int64_t> shape_of(const val& sizes) {
  const auto shape = emscripten::vecFromJSArray<int>(sizes);
  return {shape.begin(), shape.end()};
}

class WebNet final : public Net {
 public:
  Steps<Done> open(Backend backend, std::span<const std::byte> model) {
    const auto opened = co_await settled(
        net_->call<val>("open", backend.ep, backend.module, backend.wasm, view_of(model)));
    if (!opened) co_return std::unexpected(opened.error());
    inputs_ = tensors_of(net_->operator[]("inputs"));
    outputs_ = tensors_of(net_->operator[]("outputs"));
    co_return Done{};
  }

  std::vector<TensorInfo> inputs() const override { return inputs_; }
  std::vector<TensorInfo> outputs() const override { return outputs_; }

  Steps<Done> run(const Tensor& input, std::span<Tensor> outputs) override {
    val shape = val::array();
    for (const std::int64_t size : input.shape) shape.call<void>("push", static_cast<double>(size));
    val wanted = val::array();
    for (const Tensor& output : outputs) wanted.call<void>("push", output.name);
    const auto bytes = to_elements(input.numbers, find_tensor(inputs_, input.name)->element, room_);
    const auto results =
        co_await settled(net_->call<val>("run", input.name, shape, view_of(bytes), wanted));
    if (!results) co_return std::unexpected(results.error());
    for (std::size_t i = 0; i < outputs.size(); ++i) read((*results)[i], outputs[i]);
    co_return Done{};
  }

 private:
  static std::vector<TensorInfo> tensors_of(const val& list) {
    std::vector<TensorInfo> tensors;
    for (const val& tensor : emscripten::vecFromJSArray<val>(list)) {
      tensors.push_back({tensor["name"].as<std::string>(),
                         element_of(tensor["type"].as<std::string>()), shape_of(tensor["shape"])});
    }
    return tensors;
  }

  void read(const val& from, Tensor& to) {
    to.shape = shape_of(from["tensor"]["dims"]);
    const val bytes = from["bytes"];
    room_.resize(bytes["length"].as<std::size_t>());
    val(view_of(room_)).call<void>("set", bytes);
    from_elements(room_, find_tensor(outputs_, to.name)->element, to.numbers);
  }

  Owned net_{offstage_net()};
  std::vector<TensorInfo> inputs_;
  std::vector<TensorInfo> outputs_;
  std::vector<std::byte> room_;
};

/// Downloads a model, and moves its external data into it.
class ModelDownload {
 public:
  ModelDownload(std::string url, Listener& listener) : url_(std::move(url)), listener_(listener) {}

  Steps<std::vector<std::byte>> run() {
    const auto got_model = co_await download({});
    if (!got_model) co_return std::unexpected(got_model.error());
    std::vector<std::byte> model;
    append(model, {.location = {}, .length = files_[std::string()].size});
    const auto edits = edits_to_embed_data(model);
    if (!edits) co_return std::unexpected(edits.error());
    if (edits->empty()) co_return model;

    for (const ModelEdit& edit : *edits) {
      if (edit.data.location.empty()) continue;
      const auto got = co_await download_data(edit.data);
      if (got) continue;
      co_return failure("its external data " + offstage::detail::quoted(edit.data.location) + ": " +
                        got.error().message);
    }
    co_return edited(model, *edits);
  }

 private:
  struct File {
    Owned download{offstage_download()};
    std::uint64_t size = 0;
  };

  Steps<Done> download(std::string location) {
    File& file = files_[location];
    const auto opened = co_await settled(file.download->call<val>("open", url_, location));
    if (!opened) co_return std::unexpected(opened.error());
    total_ += opened->as<double>();
    while (total_ <= max_model_bytes && received_ <= max_model_bytes) {
      const auto chunk = co_await settled(file.download->call<val>("read"));
      if (!chunk) co_return std::unexpected(chunk.error());
      const auto size = chunk->as<int>();
      if (size < 0) co_return Done{};
      file.size += size;
      listener_.loading(received_ += size, static_cast<std::uint64_t>(total_));
    }
    co_return failure(past_max_model_bytes());
  }

  Steps<Done> download_data(ExternalData data) {
    if (!files_.contains(data.location)) {
      const auto got = co_await download(data.location);
      if (!got) co_return got;
    }
    const std::uint64_t size = files_[data.location].size;
    if (data.offset <= size && data.length <= size - data.offset) co_return Done{};
    co_return failure("it is cut short, at " + std::to_string(size) + " bytes");
  }

  void append(std::vector<std::byte>& to, const ExternalData& data) {
    const std::size_t at = to.size();
    to.resize(at + static_cast<std::size_t>(data.length));
    files_[data.location].download->call<void>("copyTo", view_of(std::span(to).subspan(at)),
                                               static_cast<double>(data.offset));
  }

  std::vector<std::byte> edited(std::span<const std::byte> model,
                                std::span<const ModelEdit> edits) {
    std::uint64_t room = model.size();
    for (const ModelEdit& edit : edits) room += edit.text.size() + edit.data.length;
    std::vector<std::byte> whole;
    whole.reserve(static_cast<std::size_t>(room));
    const auto add = [&](std::span<const std::byte> part) {
      whole.insert(whole.end(), part.begin(), part.end());
    };
    std::size_t from = 0;
    for (const ModelEdit& edit : edits) {
      add(model.subspan(from, edit.at - from));
      add(std::as_bytes(std::span(edit.text)));
      append(whole, edit.data);
      from = edit.at + edit.removed;
    }
    add(model.subspan(from));
    return whole;
  }

  std::string url_;
  Listener& listener_;
  /// By their locations. The model's own is empty.
  std::map<std::string, File> files_;
  std::uint64_t received_ = 0;
  double total_ = 0;
};

class WebPlatform final : public Platform {
 public:
  Steps<std::vector<std::byte>> fetch(std::string url, Listener& listener) const override {
    ModelDownload download(std::move(url), listener);
    auto model = co_await download.run();
    if (!model) co_return fetch_failure(model.error().message);
    co_return model;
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
