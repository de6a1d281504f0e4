#include "rows/arena.hpp"

#include <iterator>

namespace offstage::render::detail {
namespace {

std::uint64_t aligned(std::uint64_t offset) {
  return (offset + Arena::alignment - 1) / Arena::alignment * Arena::alignment;
}

}  // namespace

void Arena::add_free(std::uint32_t start, std::uint32_t end) {
  if (start < end) free_.emplace(start, end);
  if (aligned(start) < end) usable_.emplace(start, end);
}

void Arena::remove_free(std::uint32_t start) {
  free_.erase(start);
  usable_.erase(start);
}

std::optional<std::uint32_t> Arena::allocate(std::uint32_t bytes) {
  for (const auto [start, end] : usable_) {
    if (aligned(start) + bytes > end) continue;
    const auto offset = static_cast<std::uint32_t>(aligned(start));
    remove_free(start);
    add_free(start, offset);
    add_free(offset + bytes, end);
    return offset;
  }
  return std::nullopt;
}

bool Arena::extend(std::uint32_t end, std::uint32_t more) {
  const auto next = free_.find(end);
  if (next == free_.end() || next->second - end < more) return false;
  const std::uint32_t free_end = next->second;
  remove_free(end);
  add_free(end + more, free_end);
  return true;
}

void Arena::release(std::uint32_t offset, std::uint32_t bytes) {
  std::uint32_t start = offset;
  std::uint32_t end = offset + bytes;
  if (const auto next = free_.find(end); next != free_.end()) {
    end = next->second;
    remove_free(next->first);
  }
  if (const auto after = free_.lower_bound(start);
      after != free_.begin() && std::prev(after)->second == start) {
    start = std::prev(after)->first;
    remove_free(start);
  }
  add_free(start, end);
}

}  // namespace offstage::render::detail
