#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "pages.hpp"

namespace offstage::search::detail {

/// A place in an Arena, in words. 0 is none.
using Ref = std::uint32_t;

/// A ring of 8-byte words. What has been released stays readable until the ring comes round to it,
/// which is what lets old nodes serve as the cache.
class Arena {
 public:
  /// Counts every word that was ever taken, so it tells a place from the same one a lap later.
  using Mark = std::uint64_t;

  static constexpr std::size_t words_for(std::size_t bytes) { return (bytes + 7) / 8; }

  /// Its pages are not touched until they are used.
  explicit Arena(std::size_t bytes)
      : capacity_(bytes / 8), words_(std::make_unique_for_overwrite<Words>(capacity_)) {
    prefer_large_pages(words_.get(), bytes);
  }

  std::size_t capacity() const { return capacity_; }
  std::size_t used() const { return static_cast<std::size_t>(head() - tail_); }
  Mark head() const { return lap_start_ + next_; }

  /// The caller sees to it that there is room, and that a block may skip its own length.
  Ref take(std::size_t words) {
    if (next_ + words > capacity_) start_lap();
    next_ += words;
    return static_cast<Ref>(next_ - words);
  }

  template <class T>
  T* at(Ref ref) const {
    return reinterpret_cast<T*>(words_.get() + ref);
  }

  /// The mark of a block that was taken on this lap.
  Mark mark_of(Ref ref) const { return lap_start_ + ref; }
  Ref ref_of(Mark mark) const { return static_cast<Ref>(mark % capacity_); }

  void release_before(Mark mark) { tail_ = mark; }

  /// Releases everything, and goes on from the first word.
  void rewind() {
    start_lap();
    tail_ = head();
  }

 private:
  using Words = std::uint64_t[];  // NOLINT(modernize-avoid-c-arrays): a vector would write them

  void start_lap() {
    lap_start_ += capacity_;
    next_ = 1;
  }

  std::size_t capacity_;
  std::unique_ptr<Words> words_;
  Mark lap_start_ = 0;
  std::size_t next_ = 1;
  Mark tail_ = 1;
};

}  // namespace offstage::search::detail
