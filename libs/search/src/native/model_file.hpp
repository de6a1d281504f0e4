#pragma once

#include <filesystem>
#include <vector>

#include "offstage/search/detail/model_paths.hpp"
#include "platform.hpp"

namespace offstage::search::detail {

/// An ONNX file's bytes, with its external data moved into them. So ONNX Runtime opens no file, and
/// a net does not change when its files do. It blocks, and its errors name the file at fault.
Steps<std::vector<std::byte>> read_model(std::filesystem::path path, Listener& listener);

}  // namespace offstage::search::detail
