#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "offstage/detail/type_tag.hpp"
#include "offstage/result.hpp"
#include "offstage/wire.hpp"

namespace offstage {

/// Something that cannot be encoded, such as a window or shared memory, as a field of a request,
/// response or event. Copies share the object. Only the thread port carries one that is not empty;
/// any other fails the job as `bad_payload`.
class Handle {
 public:
  Handle() = default;
  template <class T>
  explicit Handle(std::shared_ptr<T> object)
      : object_(std::move(object)), type_(&detail::type_tag<T>) {}

  /// Null if it is empty, or holds another type.
  template <class T>
  std::shared_ptr<T> get() const {
    if (type_ != &detail::type_tag<T>) return nullptr;
    return {object_, static_cast<T*>(const_cast<void*>(object_.get()))};
  }

  explicit operator bool() const noexcept { return object_ != nullptr; }

 private:
  std::shared_ptr<const void> object_;
  const void* type_ = nullptr;
};

/// 0 is an empty handle. Other numbers are kept for ports that carry handles beside a message.
template <>
struct Wire<Handle> {
  static std::uint32_t to_wire(const Handle& handle);
  static Result<Handle> from_wire(std::uint32_t number);
};

}  // namespace offstage
