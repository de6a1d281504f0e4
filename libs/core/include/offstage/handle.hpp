#pragma once

#include <memory>
#include <utility>

#include "offstage/detail/type_id.hpp"

namespace offstage {

/// Something that cannot be encoded, such as a window or shared memory, as a field of a request,
/// response or event. Copies share the object. The thread port carries any. On the web, so do the
/// others if it holds an `emscripten::val`, which is transferred if it can be and otherwise cloned.
/// Anything else fails the job as `bad_payload`.
class Handle {
 public:
  Handle() = default;
  template <class T>
  explicit Handle(std::shared_ptr<T> object)
      : object_(std::move(object)), type_(detail::declared_type_id<T>()) {}

  /// Null if it is empty, or holds another type.
  template <class T>
  std::shared_ptr<T> get() const {
    if (type_ != detail::declared_type_id<T>()) return nullptr;
    return {object_, static_cast<T*>(const_cast<void*>(object_.get()))};
  }

  explicit operator bool() const noexcept { return object_ != nullptr; }

 private:
  std::shared_ptr<const void> object_;
  detail::TypeId type_;
};

}  // namespace offstage
