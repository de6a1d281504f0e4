#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "offstage/result.hpp"

namespace offstage::render::detail {

/// "line 2, column 7". Both count from 1, and a column is a character.
std::string position_in(std::string_view text, std::uint32_t offset);

/// A value of a graph text. It is followed by what it holds: its items, or its keys and values in
/// turn.
struct Node {
  enum class Kind : std::uint8_t { null, boolean, integer, fraction, string, array, object };

  /// Where it begins in the text.
  std::uint32_t offset = 0;
  /// A scalar's bytes, quotes included. For a list, how many nodes follow that are within it.
  std::uint32_t length = 0;
  Kind kind = Kind::null;
  bool has_escapes = false;

  /// The node after this one and all that it holds.
  const Node* next() const { return this + 1 + (kind >= Kind::array ? length : 0); }
};

/// A graph text that is well formed. It refers to the text.
class Document {
 public:
  static constexpr int max_depth = 256;

  /// Fails as GRAPH_WIRE or GRAPH_LIMIT.
  static Result<Document> parse(std::string_view text);

  const Node& root() const { return nodes_.front(); }

  /// A scalar as it is written.
  std::string_view raw(const Node& node) const { return text_.substr(node.offset, node.length); }
  /// What a string means. The view may be of `scratch`.
  std::string_view string(const Node& node, std::string& scratch) const;
  /// The nearest value, which may be infinite.
  double number(const Node& node) const;

 private:
  class Parser;

  std::string_view text_;
  std::vector<Node> nodes_;
};

}  // namespace offstage::render::detail
