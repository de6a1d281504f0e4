#pragma once

#include <string>
#include <string_view>

#include "offstage/detail/json.hpp"
#include "offstage/detail/or_throw.hpp"
#include "offstage/detail/type_of.hpp"

namespace offstage::search::detail {

/// The fields of a JSON object that is being written.
class Object {
 public:
  /// `text` is JSON already.
  Object& raw(std::string_view name, std::string_view text) {
    fields_.append(fields_.empty() ? "\"" : ",\"").append(name).append("\":").append(text);
    return *this;
  }

  template <class T>
  Object& add(std::string_view name, const T& value) {
    return raw(name,
               offstage::detail::or_throw(json::write(offstage::detail::type_of<T>(), &value)));
  }
  Object& add(std::string_view name, const Object& inner) { return raw(name, inner.text()); }

  /// Appends all of another's fields.
  Object& merge(const Object& other) {
    if (!fields_.empty() && !other.fields_.empty()) fields_ += ',';
    fields_ += other.fields_;
    return *this;
  }

  std::string text() const { return "{" + fields_ + "}"; }

 private:
  std::string fields_;
};

}  // namespace offstage::search::detail
