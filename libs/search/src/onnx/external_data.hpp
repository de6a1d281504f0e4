#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "offstage/result.hpp"

namespace offstage::search::detail {

/// One tensor's bytes, in a file other than the model's.
struct ExternalData {
  /// A relative path that stays inside the model's folder.
  std::string location;
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
};

/// A change to a model's bytes: `removed` of them, from `at`, give way to `text` and then `data`.
struct ModelEdit {
  std::size_t at = 0;
  std::size_t removed = 0;
  std::string text{};
  /// It has no `location` if there is none.
  ExternalData data{};
};

/// The edits, by ascending place, that move all of an ONNX model's external data into it. There are
/// none if it has no such data, or is no model. It fails if the data could not be had from beside
/// the model, or would take it past `max_model_bytes`.
Result<std::vector<ModelEdit>> edits_to_embed_data(std::span<const std::byte> model);

}  // namespace offstage::search::detail
