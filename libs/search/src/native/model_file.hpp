#pragma once

#include <filesystem>
#include <vector>

#include "platform.hpp"

namespace offstage::search::detail {

/// An ONNX file's bytes, with its external data moved into them. So ONNX Runtime opens no file, and
/// a net does not change when its files do. It blocks, and its errors name the file at fault.
Steps<std::vector<std::byte>> read_model(std::filesystem::path path, Listener& listener);

/// The files that `read_model` would read, as far as they can be found. It blocks.
std::vector<std::filesystem::path> files_of_model(const std::filesystem::path& path);

}  // namespace offstage::search::detail
