#include "platform.hpp"

#include "native/model_file.hpp"
#include "native/onnx_net.hpp"
#include "offstage/search/detail/model_paths.hpp"

namespace offstage::search::detail {
namespace {

class NativePlatform final : public Platform {
 public:
  Steps<std::vector<std::byte>> fetch(std::string url, Listener& listener) const override {
    const Result<std::string> path = local_path(url);
    if (!path) co_return fetch_failure(path.error().message);
    co_return co_await read_model(*path, listener);
  }

  std::vector<Backend> candidates(std::vector<Backend> asked) const override {
    if (asked.empty()) asked.push_back({.name = "cpu", .ep = "cpu"});
    return asked;
  }

  Steps<std::unique_ptr<Net>> open(Backend backend,
                                   std::span<const std::byte> model) const override {
    if (backend.ep == "wasm") co_return failure("it runs only in a browser; natively, use cpu");
    if (model.empty()) co_return failure("the model's file is empty");
    const Result<std::string> library = local_path(backend.module);
    if (!library) co_return failure("its module: " + library.error().message);
    co_return open_onnx_net(*library, backend.ep, model);
  }

  bool has_threads() const override { return true; }
};

}  // namespace

const Platform& this_platform() {
  static const NativePlatform platform;
  return platform;
}

}  // namespace offstage::search::detail
