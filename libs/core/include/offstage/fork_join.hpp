#pragma once

/// @file
/// Experimental: this may change in the next release.

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>

namespace offstage {
namespace detail {

class ForkBoard;

/// A loop's body with its type forgotten.
struct LoopBody {
  const void* closure = nullptr;
  void (*call)(const void* closure, std::size_t begin, std::size_t end) = nullptr;
};

/// With no board, it is one call of the body.
void run_loop(ForkBoard* board, std::size_t count, std::size_t grain, LoopBody body);
int helper_count(const ForkBoard* board);
int helper_index(const ForkBoard* board);

/// Where piece `index` begins, when 0 to `count` is cut into `pieces` of nearly equal length.
constexpr std::size_t piece_begin(std::size_t count, std::size_t pieces, std::size_t index) {
  return index * (count / pieces) + std::min(index, count % pieces);
}

/// At most `most`, and none shorter than `grain` unless there is only one.
constexpr std::size_t piece_count(std::size_t count, std::size_t grain, std::size_t most) {
  return std::clamp<std::size_t>(count / std::max<std::size_t>(grain, 1), 1, most);
}

}  // namespace detail

/// Work that is split among threads and ends within the call. A `Pool` and a task's `Context` are
/// each one of these, and so is what a `TaskGroup` is made from.
///
/// The calling thread does whatever part no free worker has taken, so a call ends however busy the
/// workers are. It never runs a job, nor another caller's work. Any thread may call, also from
/// inside such work, and once warm nothing is allocated. Without threads, the work runs in
/// sequence.
class ForkJoin {
 public:
  /// Calls `body(begin, end)` for ranges that together cover 0 to `count` once, on several threads
  /// at once, and blocks until all have returned. No range is shorter than `grain`, unless `count`
  /// is. If `body` throws, ranges that have not begun are skipped, and the first exception is
  /// thrown.
  template <class F>
    requires std::invocable<const F&, std::size_t, std::size_t>
  void parallel_for(std::size_t count, const F& body, std::size_t grain = 1) const {
    // Through a lambda, since `body` may be a function, whose address is no object's.
    const auto closure = [&body](std::size_t begin, std::size_t end) { body(begin, end); };
    const auto call = [](const void* erased, std::size_t begin, std::size_t end) {
      (*static_cast<const decltype(closure)*>(erased))(begin, end);
    };
    detail::run_loop(board_, count, grain, {&closure, call});
  }

  /// Joins `initial` and the values of `map(begin, end)`, left to right, with `combine(T, T)`,
  /// which must be associative but need not be commutative. The ranges depend on `count` and
  /// `grain` alone, so a sum of floats has the same bits with any number of workers, or none.
  template <class T, class Map, class Combine>
  T parallel_reduce(std::size_t count, T initial, const Map& map, const Combine& combine,
                    std::size_t grain = 1) const {
    if constexpr (std::is_arithmetic_v<T>) {
      static_assert(std::is_same_v<T, std::common_type_t<T, decltype(map(count, count))>>,
                    "`initial` gives the result's type, and is narrower than what `map` returns");
    }
    if (count == 0) return initial;
    constexpr std::size_t most_ranges = 256;
    const std::size_t ranges = detail::piece_count(count, grain, most_ranges);
    const auto map_range = [&](std::size_t range) -> T {
      return map(detail::piece_begin(count, ranges, range),
                 detail::piece_begin(count, ranges, range + 1));
    };
    return combine(std::move(initial), reduce<T>(0, ranges, map_range, combine));
  }

  /// The workers that share such work with its caller. It is 0 without threads.
  int worker_count() const { return detail::helper_count(board_); }
  /// On one of those, its index from 0. On any other thread, `worker_count()`. So an array of
  /// `worker_count() + 1` gives each thread of one call an item of its own.
  int worker_index() const { return detail::helper_index(board_); }

 protected:
  explicit ForkJoin(detail::ForkBoard* board = nullptr) : board_(board) {}
  ForkJoin(const ForkJoin&) = default;
  ForkJoin& operator=(const ForkJoin&) = default;
  ~ForkJoin() = default;

 private:
  friend class TaskGroup;

  /// The values wait on the stack, so large ones are joined a few at a time, in a tree.
  template <class T, class MapRange, class Combine>
  T reduce(std::size_t first, std::size_t ranges, const MapRange& map_range,
           const Combine& combine) const {
    if (ranges == 1) return map_range(first);
    constexpr std::size_t stack_bytes = 8192;
    std::array<std::optional<T>, std::clamp<std::size_t>(stack_bytes / sizeof(T), 2, 256)> values;
    const std::size_t width = std::min(ranges, values.size());
    parallel_for(width, [&](std::size_t begin, std::size_t end) {
      for (std::size_t branch = begin; branch < end; ++branch) {
        const std::size_t from = detail::piece_begin(ranges, width, branch);
        const std::size_t to = detail::piece_begin(ranges, width, branch + 1);
        values[branch].emplace(reduce<T>(first + from, to - from, map_range, combine));
      }
    });
    T joined = std::move(*values[0]);
    for (std::size_t branch = 1; branch < width; ++branch) {
      joined = combine(std::move(joined), std::move(*values[branch]));
    }
    return joined;
  }

  detail::ForkBoard* board_;
};

}  // namespace offstage
