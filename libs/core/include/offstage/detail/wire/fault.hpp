#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "offstage/result.hpp"

namespace offstage::detail {

/// Why a walk over a value stopped, and where. The path is built as the walk unwinds, so success
/// costs nothing. Each step returns false, for the walk to return in its turn.
class Fault {
 public:
  bool raise(std::string problem);
  bool in_field(std::string_view name);
  bool in_item(std::size_t index);

  bool too_deep();
  bool too_large();
  bool too_many_attachments();
  bool too_sparse();
  /// Call it only inside a catch block.
  bool exception();

  /// A `bad_payload` error: "surface.bands[2]: expected a number, found a string".
  Unexpected error() const;

 private:
  bool inside(const std::string& step);

  std::string path_;
  std::string problem_;
};

/// Whether `item_bytes` of containers' items are too many for a payload of this length.
bool expands_too_far(std::uint64_t item_bytes, std::size_t payload_bytes);

}  // namespace offstage::detail
