// A model is either refused with a cause, or takes in its external data and keeps its graph.

#include <filesystem>

#include "onnx/activation.hpp"
#include "onnx/external_data.hpp"
#include "onnx/protobuf.hpp"
#include "target.hpp"
#include "tiny_onnx.hpp"

namespace fuzz {

using namespace offstage::search::detail;

std::vector<Bytes> seeds() {
  tiny_onnx::Model model{.shape = {tiny_onnx::any, 2},
                         .outputs = {{"value", {1}, tiny_onnx::float32, {"FusedGemm:Tanh"}}}};
  std::vector<Bytes> all{bytes_of(model.bytes())};
  model.data_file = "parts/weights";
  all.push_back(bytes_of(model.bytes()));
  model.gives_lengths = false;
  all.push_back(bytes_of(model.bytes()));
  return all;
}

bool check(Input input) {
  const std::string_view model = protobuf::as_text(input);
  const Activation activation = activation_of(input, "value");
  const auto edits = edits_to_embed_data(input);
  if (!edits) {
    require(!edits.error().message.empty(), "a refusal has a cause");
    return false;
  }
  std::string whole;
  std::size_t from = 0;
  for (const auto& [at, removed, text, data] : *edits) {
    require(from <= at && at + removed <= input.size(), "edits ascend, inside the model");
    const auto path = (std::filesystem::path("folder") / data.location).lexically_normal();
    require(*path.begin() == "folder", "external data lies in the model's folder");
    if (data.length > 20'000) return true;  // Too slow to make up.
    whole.append(model.substr(from, at - from)).append(text).append(data.length, '\0');
    from = at + removed;
  }
  whole.append(model.substr(from));

  const auto more = edits_to_embed_data(bytes_of(whole));
  require(more && more->empty(), "no data is left outside");
  require(protobuf::fields_of(whole).size() == protobuf::fields_of(model).size() &&
              activation_of(bytes_of(whole), "value") == activation,
          "the model keeps its fields and its graph");
  return activation != Activation::unknown;
}

}  // namespace fuzz
