#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "offstage/result.hpp"

namespace offstage::search::detail {

/// The file that a path or a file: URL names. Any other URL is an error.
Result<std::string> local_path(std::string_view url);

/// The files that make up an ONNX model, as far as they can be found. It blocks.
std::vector<std::filesystem::path> files_of_model(const std::filesystem::path& path);

}  // namespace offstage::search::detail
