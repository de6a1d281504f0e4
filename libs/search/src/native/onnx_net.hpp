#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "platform.hpp"

namespace offstage::search::detail {

/// Loads a model with the provider `ep` of the ONNX Runtime at `library`, which is empty for the
/// usual one. It blocks, and throws `std::runtime_error`.
std::unique_ptr<Net> open_onnx_net(const std::string& library, const std::string& ep,
                                   std::span<const std::byte> model);

}  // namespace offstage::search::detail
