#include "native/model_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "onnx/external_data.hpp"

namespace offstage::search::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t chunk_bytes = std::size_t{1} << 20;

/// Known before the file is opened, since opening a pipe could block for good.
Result<std::uint64_t> size_of_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error == std::errc::not_supported) return failure("it is not a regular file");
  if (error) return failure(error.message());
  return size;
}

/// Where a model's external data lies. If the model is a link, that is beside the file that it
/// leads to, or else beside the link, as in a cache that keeps files under their hashes.
Result<fs::path> find_data(const fs::path& model, const std::string& location) {
  std::error_code error;
  std::vector<fs::path> names{model};
  while (fs::is_symlink(names.back(), error) && fs::exists(names.back(), error)) {
    names.push_back(names.back().parent_path() / fs::read_symlink(names.back()));
  }
  const auto beside = [&](const fs::path& name) { return name.parent_path() / location; };
  const auto has_data = [&](const fs::path& name) { return fs::exists(beside(name), error); };
  const auto owner = std::ranges::find_if(names.rbegin(), names.rend(), has_data);
  if (owner == names.rend()) return beside(names.back());

  // Checkpoints of one net have equal models, which may have been made links to one of them.
  for (const fs::path& name : names) {
    if (name.filename() == owner->filename() && has_data(name) &&
        !fs::equivalent(beside(name), beside(*owner), error)) {
      return failure("it is a link, and its external data could be " + beside(name).string() +
                     " or " + beside(*owner).string() +
                     "; put a copy in the link's place, or name " + owner->string());
    }
  }
  return beside(*owner);
}

class ModelReader {
 public:
  ModelReader(fs::path path, Listener& listener) : path_(std::move(path)), listener_(listener) {}

  Steps<std::vector<std::byte>> read_model_file() {
    const auto size = size_of_file(path_);
    if (!size) co_return std::unexpected(size.error());
    if (*size > max_model_bytes) co_return failure(past_max_model_bytes());
    total_ = *size;
    std::vector<std::byte> model;
    model.reserve(*size);
    const auto done = co_await append(model, path_, 0, *size);
    if (!done) co_return std::unexpected(done.error());
    co_return model;
  }

  Steps<std::vector<std::byte>> read_with_data() {
    auto model = co_await read_model_file();
    if (!model) co_return model;
    const auto edits = edits_to_embed_data(*model);
    if (!edits) co_return std::unexpected(edits.error());
    if (edits->empty()) co_return model;

    std::size_t text_bytes = 0;
    for (const ModelEdit& edit : *edits) {
      total_ += edit.data.length;
      text_bytes += edit.text.size();
    }
    std::vector<std::byte> whole;
    whole.reserve(total_ + text_bytes);
    const auto add = [&](std::span<const std::byte> part) {
      whole.insert(whole.end(), part.begin(), part.end());
    };
    std::size_t from = 0;
    for (const ModelEdit& edit : *edits) {
      add(std::span(*model).subspan(from, edit.at - from));
      add(std::as_bytes(std::span(edit.text)));
      from = edit.at + edit.removed;
      if (edit.data.location.empty()) continue;
      const auto done = co_await append_data(whole, edit.data);
      if (!done) co_return std::unexpected(done.error());
    }
    add(std::span(*model).subspan(from));
    co_return whole;
  }

 private:
  Steps<Done> append_data(std::vector<std::byte>& to, const ExternalData& data) {
    const auto file = find_data(path_, data.location);
    if (!file) co_return std::unexpected(file.error());
    const auto failed = [&](const std::string& why) {
      return failure("its external data " + file->string() + ": " + why);
    };
    const auto size = size_of_file(*file);
    if (!size) co_return failed(size.error().message);
    if (data.offset > *size || data.length > *size - data.offset) {
      co_return failed("it is cut short: it has " + std::to_string(*size) +
                       " bytes, and the model needs " + std::to_string(data.length) +
                       " from byte " + std::to_string(data.offset));
    }
    const auto done = co_await append(to, *file, data.offset, data.length);
    if (!done) co_return failed(done.error().message);
    co_return done;
  }

  Steps<Done> append(std::vector<std::byte>& to, const fs::path& path, std::uint64_t offset,
                     std::size_t length) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                               std::fclose);
    if (!file || std::fseek(file.get(), static_cast<long>(offset), SEEK_SET) != 0) {
      co_return failure(std::generic_category().message(errno));
    }
    while (length > 0) {
      const std::size_t count = std::min(chunk_bytes, length);
      to.resize(to.size() + count);
      if (std::fread(&to[to.size() - count], 1, count, file.get()) != count) {
        co_return failure("it could not be read to its end");
      }
      length -= count;
      listener_.loading(received_ += count, total_);
      co_await offstage::detail::NextStep{};
    }
    co_return Done{};
  }

  fs::path path_;
  Listener& listener_;
  std::uint64_t received_ = 0;
  std::uint64_t total_ = 0;
};

}  // namespace

Steps<std::vector<std::byte>> read_model(fs::path path, Listener& listener) {
  ModelReader reader(path, listener);
  auto model = co_await reader.read_with_data();
  if (!model) co_return fetch_failure(path.string() + ": " + model.error().message);
  co_return model;
}

std::vector<fs::path> files_of_model(const fs::path& path) {
  Listener nobody;
  ModelReader reader(path, nobody);
  const auto edits = finish(reader.read_model_file()).and_then(edits_to_embed_data);
  std::vector<fs::path> files{path};
  for (const ModelEdit& edit : edits.value_or(std::vector<ModelEdit>())) {
    if (edit.data.location.empty()) continue;
    const auto file = find_data(path, edit.data.location);
    if (file && !std::ranges::contains(files, *file)) files.push_back(*file);
  }
  return files;
}

}  // namespace offstage::search::detail
