#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace offstage::search::detail {

enum class Activation : std::uint8_t { unknown, other, tanh, sigmoid, softmax };

/// The last operator that computes an output of an ONNX model, leaving aside those that only move
/// or convert its numbers. It may be fused into another, or quantised. It is `unknown` if the bytes
/// have no graph, as in ONNX Runtime's own `.ort` format.
Activation activation_of(std::span<const std::byte> model, std::string_view output);

}  // namespace offstage::search::detail
