#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "offstage/detail/type.hpp"
#include "offstage/shared.hpp"

namespace offstage::detail {

/// Owns one value-initialised object of a type that is known only at run time.
class Value {
 public:
  explicit Value(const Type& type);
  Value(const Value&) = delete;
  Value& operator=(const Value&) = delete;
  ~Value();

  void* get() const { return object_; }

 private:
  void deallocate();

  const Type& type_;
  void* object_;
  alignas(std::max_align_t) std::array<std::byte, 64> small_;
};

/// A value-initialised object with a fresh id. Fill it in before anyone else sees it.
SharedValue make_shared_value(const Type& type);

inline void* item_at(const Type& element, void* first, std::size_t index) {
  return static_cast<std::byte*>(first) + index * element.size;
}

/// The largest value of an integer type. If it is signed, its smallest is `~largest`.
inline std::uint64_t largest(const Type& integer) {
  return ~std::uint64_t{0} >> (64 - 8 * integer.size + (integer.is_signed ? 1 : 0));
}

/// An integer of any width, widened to 64 bits of two's complement.
std::uint64_t load_integer(const Type& integer, const void* value);

/// `bits` must be in the type's range.
void store_integer(const Type& integer, void* value, std::uint64_t bits);

}  // namespace offstage::detail
