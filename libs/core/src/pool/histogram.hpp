#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

namespace offstage::detail {

/// Counts durations from 60 ns to an hour, in bins that are about 6% wide.
class Histogram {
 public:
  void add(double ms) {
    ++bins_[std::clamp(bin_of(ms), first_bin, last_bin) - first_bin];
    ++count_;
  }

  /// The middle of the bin in which that share of the samples is reached. The lowest reads as 0.
  double quantile(double share) const {
    const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(count_)));
    std::size_t index = 0;
    for (std::uint64_t seen = bins_[0]; seen < rank;) seen += bins_[++index];
    if (index == 0) return 0;
    const std::int64_t bin = first_bin + static_cast<std::int64_t>(index);
    return std::bit_cast<double>((2 * bin + 1) << (dropped_bits - 1));
  }

 private:
  /// A double's bits grow with its logarithm. Its exponent and four more bits make 16 bins an
  /// octave.
  static constexpr int dropped_bits = 48;
  static constexpr std::int64_t first_bin = std::bit_cast<std::int64_t>(0x1p-14) >> dropped_bits;
  static constexpr std::int64_t last_bin = std::bit_cast<std::int64_t>(0x1p22) >> dropped_bits;
  static std::int64_t bin_of(double ms) { return std::bit_cast<std::int64_t>(ms) >> dropped_bits; }

  std::array<std::uint64_t, last_bin - first_bin + 1> bins_{};
  std::uint64_t count_ = 0;
};

}  // namespace offstage::detail
