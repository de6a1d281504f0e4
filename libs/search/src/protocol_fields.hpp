#pragma once

#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "offstage/detail/json.hpp"
#include "offstage/detail/or_throw.hpp"
#include "offstage/detail/type_of.hpp"

namespace offstage::search::detail {

using offstage::detail::or_throw;

/// What a JSON text holds, if it is a string.
std::optional<std::string> string_in(std::string_view text);

/// The top level of a JSON array or object: its items, or its keys and values in turn. Of a text
/// that is cut off it has the parts that are whole, and it checks nothing.
struct Outline {
  explicit Outline(std::string_view text);

  /// '[' or '{', or 0 if the text is neither.
  char bracket = 0;
  std::vector<std::string_view> parts;
  int depth = 0;
};

/// A JSON object whose fields are decoded as they are asked for, so that the others are ignored.
/// Null is the same as absent. A bad field is a `std::runtime_error` that names it.
class Fields {
 public:
  Fields() = default;
  explicit Fields(const Outline& object);

  /// Its first value as it was written, but on one line; or "null".
  std::string_view text(std::string_view name) const;
  /// The string that it holds, or else its text.
  std::string word(std::string_view name) const;
  bool has(std::string_view name) const { return text(name) != "null"; }

  /// Refuses one of `names` that is given twice, or that is missing while a field is plainly a
  /// misspelling of it.
  void expect(std::initializer_list<std::string_view> names) const;

  template <class T>
  std::optional<T> get(std::string_view name) const {
    std::optional<T> value;
    read(name, offstage::detail::type_of<std::optional<T>>(), &value);
    return value;
  }

  /// The text of a field that may not be absent.
  std::string_view required(std::string_view name) const;

 private:
  void read(std::string_view name, const offstage::detail::Type& type, void* value) const;

  std::vector<std::pair<std::string, std::string>> fields_;
};

}  // namespace offstage::search::detail
