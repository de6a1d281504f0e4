#pragma once

#include <cstdint>
#include <memory>
#include <utility>

#include "offstage/detail/type_id.hpp"

namespace offstage {
namespace detail {

/// A Shared value with its type forgotten. Its id is never reused in this process, unlike its
/// address, so it can name the value in a worker's cache.
struct SharedValue {
  std::shared_ptr<const void> value{};
  std::uint64_t id = 0;
  /// The program or shared library that made it, whose code frees it.
  const void* library = nullptr;
};

/// Any thread may call this.
std::uint64_t next_shared_id();

struct SharedAccess;

}  // namespace detail

/// A large immutable input. Copies are cheap and any thread may read it. Threads share the one
/// value; any other worker is sent it once and keeps it in a cache. Like a pointer it may be empty.
template <class T>
class Shared {
 public:
  using element_type = T;

  Shared() = default;
  explicit Shared(T value)
      : held_{std::make_shared<const T>(std::move(value)), detail::next_shared_id(),
              &detail::library_anchor} {}

  const T* get() const noexcept { return static_cast<const T*>(held_.value.get()); }
  const T& operator*() const noexcept { return *get(); }
  const T* operator->() const noexcept { return get(); }
  explicit operator bool() const noexcept { return get() != nullptr; }

  /// True for copies of one value. The contents are not compared.
  friend bool operator==(const Shared& a, const Shared& b) noexcept { return a.get() == b.get(); }

 private:
  friend detail::SharedAccess;
  detail::SharedValue held_;
};

}  // namespace offstage
