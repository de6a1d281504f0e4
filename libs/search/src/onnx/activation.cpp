#include "onnx/activation.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "onnx/protobuf.hpp"

namespace offstage::search::detail {
namespace {

/// Their results are numbers of their first input.
constexpr auto passing_operators = std::to_array<std::string_view>(
    {"Cast", "Clip", "DequantizeLinear", "Dropout", "Flatten", "Gather", "Identity",
     "QuantizeLinear", "Reshape", "Slice", "Split", "Squeeze", "Transpose", "Unsqueeze"});

}  // namespace

Activation activation_of(std::span<const std::byte> model, std::string_view output) {
  // As in onnx.proto.
  constexpr std::uint64_t model_graph = 7, graph_node = 1;
  constexpr std::uint64_t node_input = 1, node_output = 2, node_op_type = 4;

  const auto graph = protobuf::fields_of(
      protobuf::last_field(protobuf::fields_of(protobuf::as_text(model)), model_graph).bytes);
  // A node comes after those that it reads from.
  for (const protobuf::Field& field : graph | std::views::reverse) {
    if (field.id != graph_node) continue;
    const auto node = protobuf::fields_of(field.bytes);
    const auto writes_it = [&](const protobuf::Field& part) {
      return part.id == node_output && part.bytes == output;
    };
    if (std::ranges::none_of(node, writes_it)) continue;

    const std::string_view type = protobuf::last_field(node, node_op_type).bytes;
    if (type == "Tanh") return Activation::tanh;
    if (type == "Sigmoid" || type == "HardSigmoid") return Activation::sigmoid;
    if (type == "Softmax") return Activation::softmax;
    const auto input = std::ranges::find(node, node_input, &protobuf::Field::id);
    if (input == node.end() || !std::ranges::contains(passing_operators, type)) break;
    output = input->bytes;
  }
  return Activation::other;
}

}  // namespace offstage::search::detail
