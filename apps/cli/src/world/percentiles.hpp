#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <format>
#include <string>

namespace offstage::cli {

/// Of the milliseconds that frames took.
struct Percentiles {
  double p50 = 0;
  double p99 = 0;
  double max = 0;

  static Percentiles of(std::deque<float> values) {
    if (values.empty()) return {};
    std::ranges::sort(values);
    const auto at = [&](std::size_t percent) {
      return values[(values.size() * percent + 99) / 100 - 1];
    };
    return {at(50), at(99), at(100)};
  }

  std::string as_json() const {
    return std::format(R"({{"p50":{:.4f},"p99":{:.4f},"max":{:.4f}}})", p50, p99, max);
  }

  std::string as_text() const {
    return std::format(
        "{:.2f} ms of work at the median, {:.2f} at the 99th percentile, {:.2f} at most", p50, p99,
        max);
  }
};

}  // namespace offstage::cli
