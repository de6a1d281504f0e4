#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numbers>
#include <span>

/// In place of libm, whose last bits differ between platforms, and would change a search.
namespace offstage::search::detail {

/// e^x for x up to 0, within 3e-7 of it; and 2e-35 for all below -80.
inline float exp_below_zero(float x) {
  x = std::max(x, -80.0F);
  const auto twos = static_cast<std::int32_t>(x * std::numbers::log2e_v<float> - 0.5F);
  const auto whole = static_cast<float>(twos);
  // ln 2 in two parts, the first of which multiplies exactly.
  // NOLINTNEXTLINE(modernize-use-std-numbers)
  const float r = (x - whole * 0.693359375F) + whole * 2.12194440e-4F;
  const float series =
      1 + r * (1 + r * (1 / 2.0F +
                        r * (1 / 6.0F + r * (1 / 24.0F + r * (1 / 120.0F + r * (1 / 720.0F))))));
  return series * std::bit_cast<float>((twos + 127) << 23);
}

inline float portable_tanh(float x) {
  const float e = exp_below_zero(x < 0 ? 2 * x : -2 * x);
  return x < 0 ? (e - 1) / (1 + e) : (1 - e) / (1 + e);
}

inline bool are_finite(std::span<const float> numbers) {
  std::uint32_t highest = 0;
  for (const float number : numbers) {
    highest = std::max(highest, std::bit_cast<std::uint32_t>(number) & 0x7fffffff);
  }
  return highest < 0x7f800000;
}

/// Turns finite logits into probabilities.
inline void softmax(std::span<float> logits) {
  float highest = logits[0];
  for (const float logit : logits) highest = std::max(highest, logit);
  for (float& logit : logits) logit = exp_below_zero(logit - highest);
  float sum = 0;
  for (const float weight : logits) sum += weight;
  const float scale = 1 / sum;
  for (float& weight : logits) weight *= scale;
}

}  // namespace offstage::search::detail
