// Apart, since these are all that WebAssembly's build compiles with atomic instructions.

#include "rows/mailbox.hpp"

#include <atomic>

namespace offstage::render::detail {
namespace {

std::atomic_ref<std::uint32_t> control_in(std::span<std::byte> memory) {
  return std::atomic_ref(*reinterpret_cast<std::uint32_t*>(memory.data()));
}

}  // namespace

std::uint32_t Mailbox::load_control() const { return control_in(memory_).load(); }

std::uint32_t Mailbox::exchange_control(std::uint32_t value) {
  return control_in(memory_).exchange(value);
}

bool Mailbox::exchange_control_if(std::uint32_t expected, std::uint32_t value) {
  return control_in(memory_).compare_exchange_strong(expected, value);
}

}  // namespace offstage::render::detail
