#pragma once

// Plain values as MessagePack, by the core's codec.

#include "offstage/detail/type_of.hpp"
#include "offstage/detail/wire/codec.hpp"

namespace offstage::gpu::detail {

namespace core = offstage::detail;

template <class T>
std::vector<std::byte> encode(T& value) {
  auto payload = core::encode(core::type_of<T>(), &value, core::SharedAs::value);
  return payload ? std::move(payload->bytes) : std::vector<std::byte>();
}

template <class T>
Result<T> decode(std::span<const std::byte> bytes) {
  T value{};
  return core::decode(core::type_of<T>(), bytes, {}, nullptr, &value).transform([&] {
    return std::move(value);
  });
}

}  // namespace offstage::gpu::detail
