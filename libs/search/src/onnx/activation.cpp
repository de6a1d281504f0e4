#include "onnx/activation.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "onnx/protobuf.hpp"

namespace offstage::search::detail {
namespace {

/// Their results are numbers of their first input.
constexpr auto passing_operators = std::to_array<std::string_view>(
    {"Cast", "Clip", "DequantizeLinear", "Dropout", "Flatten", "Gather", "Identity", "MemcpyToHost",
     "QuantizeLinear", "ReorderOutput", "Reshape", "Slice", "Split", "Squeeze", "Transpose",
     "Unsqueeze"});

/// The node's type, or that of the activation which ONNX Runtime's optimiser has fused into it.
std::string_view last_operator_of(std::span<const protobuf::Field> node) {
  // As in onnx.proto.
  constexpr std::uint64_t node_op_type = 4, node_attribute = 5;
  constexpr std::uint64_t attribute_name = 1, attribute_text = 4;

  for (const protobuf::Field& field : node) {
    if (field.id != node_attribute) continue;
    const auto attribute = protobuf::fields_of(field.bytes);
    if (protobuf::last_field(attribute, attribute_name).bytes == "activation") {
      return protobuf::last_field(attribute, attribute_text).bytes;
    }
  }
  return protobuf::last_field(node, node_op_type).bytes;
}

}  // namespace

Activation activation_of(std::span<const std::byte> model, std::string_view output) {
  // As in onnx.proto.
  constexpr std::uint64_t model_graph = 7, graph_node = 1;
  constexpr std::uint64_t node_input = 1, node_output = 2;

  const auto graph = protobuf::fields_of(
      protobuf::last_field(protobuf::fields_of(protobuf::as_text(model)), model_graph).bytes);
  if (graph.empty()) return Activation::unknown;
  // A node comes after those that it reads from.
  for (const protobuf::Field& field : graph | std::views::reverse) {
    if (field.id != graph_node) continue;
    const auto node = protobuf::fields_of(field.bytes);
    const auto writes_it = [&](const protobuf::Field& part) {
      return part.id == node_output && part.bytes == output;
    };
    if (std::ranges::none_of(node, writes_it)) continue;

    const std::string_view type = last_operator_of(node);
    if (type == "Tanh") return Activation::tanh;
    if (type == "Sigmoid" || type == "HardSigmoid" || type == "QLinearSigmoid") {
      return Activation::sigmoid;
    }
    if (type == "Softmax" || type == "QLinearSoftmax") return Activation::softmax;
    const auto input = std::ranges::find(node, node_input, &protobuf::Field::id);
    if (input == node.end() || !std::ranges::contains(passing_operators, type)) break;
    output = input->bytes;
  }
  return Activation::other;
}

}  // namespace offstage::search::detail
