#include "offstage/detail/wire/value.hpp"

#include <bit>
#include <cstring>
#include <memory>
#include <new>

namespace offstage::detail {

static_assert(std::endian::native == std::endian::little,
              "integers are copied by their low bytes, and Buffers are sent as they lie in memory");

Value::Value(const Type& type) : type_(type) {
  const bool fits = type.size <= small_.size() && type.alignment <= alignof(std::max_align_t);
  object_ = fits ? small_.data() : operator new(type.size, std::align_val_t{type.alignment});
  try {
    type.construct(object_);
  } catch (...) {
    deallocate();
    throw;
  }
}

Value::~Value() {
  type_.destroy(object_);
  deallocate();
}

void Value::deallocate() {
  if (object_ != small_.data()) operator delete(object_, std::align_val_t{type_.alignment});
}

SharedValue make_shared_value(const Type& type) {
  const auto owner = std::make_shared<Value>(type);
  return {{owner, owner->get()}, next_shared_id()};
}

std::uint64_t load_integer(const Type& integer, const void* value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, value, integer.size);
  return bits > largest(integer) ? bits | ~largest(integer) : bits;
}

void store_integer(const Type& integer, void* value, std::uint64_t bits) {
  std::memcpy(value, &bits, integer.size);
}

}  // namespace offstage::detail
