#include "platform.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "native/local_path.hpp"
#include "native/onnx_net.hpp"

namespace offstage::search::detail {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 20;

/// Known before the file is opened, since opening a pipe could block for good.
Result<std::size_t> size_of_model(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error == std::errc::not_supported) return failure("it is not a regular file");
  if (error) return failure(error.message());
  if (size <= max_model_bytes) return size;
  return failure(past_max_model_bytes());
}

class NativePlatform final : public Platform {
 public:
  Steps<std::vector<std::byte>> fetch(std::string url, Listener& listener) const override {
    const Result<std::string> path = local_path(url);
    if (!path) co_return fetch_failure(path.error().message);
    const auto failed = [&](const std::string& why) { return fetch_failure(*path + ": " + why); };
    const Result<std::size_t> size = size_of_model(*path);
    if (!size) co_return failed(size.error().message);
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path->c_str(), "rbe"),
                                                               std::fclose);
    if (!file) co_return failed(std::generic_category().message(errno));

    std::vector<std::byte> bytes;
    bytes.reserve(*size);
    while (bytes.size() < *size) {
      const std::size_t done = bytes.size();
      const std::size_t count = std::min(chunk_bytes, *size - done);
      bytes.resize(done + count);
      if (std::fread(&bytes[done], 1, count, file.get()) != count) {
        co_return failed("it could not be read to its end");
      }
      listener.loading(bytes.size(), *size);
      co_await offstage::detail::NextStep{};
    }
    co_return bytes;
  }

  std::vector<Backend> candidates(std::vector<Backend> asked) const override {
    if (asked.empty()) asked.push_back({.name = "cpu"});
    for (Backend& backend : asked) {
      if (backend.ep.empty()) backend.ep = backend.name;
    }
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
