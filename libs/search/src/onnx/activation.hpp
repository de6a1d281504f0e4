#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace offstage::search::detail {

enum class Activation : std::uint8_t { other, tanh, sigmoid, softmax };

/// The last operator that computes an output of an ONNX model, leaving aside those that only move
/// or convert its numbers. It is `other` if the bytes are no model.
Activation activation_of(std::span<const std::byte> model, std::string_view output);

}  // namespace offstage::search::detail
