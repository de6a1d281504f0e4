#pragma once

#include <array>
#include <atomic>

namespace offstage::detail {

/// Passes the latest value from one writer to one reader, neither ever waiting: a triple buffer.
template <class T>
class Latest {
 public:
  /// True if the reader had seen all earlier values, and so needs telling.
  bool write(const T& value) {
    values_[writing_] = value;
    const unsigned before = spare_.exchange(writing_ | fresh, std::memory_order_acq_rel);
    writing_ = before & ~fresh;
    return (before & fresh) == 0;
  }

  /// Call it once for each `write` that returned true.
  T read() {
    reading_ = spare_.exchange(reading_, std::memory_order_acq_rel) & ~fresh;
    return values_[reading_];
  }

 private:
  static constexpr unsigned fresh = 4;
  std::array<T, 3> values_{};
  unsigned writing_ = 0;
  std::atomic<unsigned> spare_ = 1;
  unsigned reading_ = 2;
};

}  // namespace offstage::detail
