#include <charconv>
#include <cstddef>
#include <format>

#include "hash.hpp"
#include "offstage/universe/surface.hpp"

namespace offstage::universe {
namespace {

/// Two laps, so that each word depends on the value and on all four words.
void absorb(Seed& seed, std::uint32_t value) {
  std::uint32_t carry = value;
  for (int lap = 0; lap < 2; ++lap) {
    for (std::uint32_t& word : seed.words) carry = word = scramble(word + carry + 0x9e3779b9U);
  }
}

}  // namespace

Seed seed_from_text(std::string_view text) { return derive(Seed{}, text); }

Seed derive(const Seed& from, std::string_view label, std::uint32_t index) {
  Seed seed = from;
  absorb(seed, static_cast<std::uint32_t>(label.size()));
  for (const char byte : label) absorb(seed, static_cast<unsigned char>(byte));
  absorb(seed, index);
  return seed;
}

}  // namespace offstage::universe

namespace offstage {

std::string Wire<universe::Seed>::to_wire(const universe::Seed& seed) {
  const auto [a, b, c, d] = seed.words;
  return std::format("{:08x}{:08x}{:08x}{:08x}", a, b, c, d);
}

Result<universe::Seed> Wire<universe::Seed>::from_wire(const std::string& digits) {
  constexpr std::size_t per_word = 8;
  const auto refusal = [] {
    return failure(ErrorCode::bad_payload, "a seed must be 32 hexadecimal digits");
  };
  universe::Seed seed;
  if (digits.size() != per_word * seed.words.size()) return refusal();
  const char* next = digits.data();
  for (std::uint32_t& word : seed.words) {
    if (std::from_chars(next, next + per_word, word, 16).ptr != next + per_word) return refusal();
    next += per_word;
  }
  return seed;
}

}  // namespace offstage
