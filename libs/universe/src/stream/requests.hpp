#pragma once

#include <functional>
#include <vector>

#include "offstage/scope.hpp"
#include "offstage/universe/streamer.hpp"

namespace offstage::universe {

/// The tiles that have been asked for, and are not yet resident. Each is known by its slot.
class TileRequests {
 public:
  struct Open {
    int slot;
    int priority;
  };

  /// Hears that a request has ended, with its upload or a failure. It is no longer open then.
  using OnEnd = std::function<void(int slot, Result<void> outcome)>;

  TileRequests(int slots, OnEnd on_end) : by_slot_(slots), on_end_(std::move(on_end)) {}

  /// In no order. Closing one moves the last into its place.
  const std::vector<Open>& open() const { return open_; }

  void add(int slot, int priority, Job<Heightfield> job);
  void reprioritize(int slot, int priority);
  /// These cancel, and no answer is heard afterwards.
  void close(int slot);
  void clear();

  /// How many tiles wait for `hand_over`.
  int arrivals() const { return static_cast<int>(arrived_.size()); }
  /// Of the most urgent of them. There must be one.
  int next_priority() const;
  /// Gives the most urgent tile that has arrived to `upload`, which returns an empty job if it is
  /// done at once.
  void hand_over(const std::function<Result<Job<void>>(int slot, Heightfield tile)>& upload);

 private:
  struct Request {
    /// In `open_`.
    int place = 0;
    /// Empty once the tile has arrived.
    Job<Heightfield> job{};
    Scope scope{};
  };
  struct Arrival {
    int slot;
    Heightfield tile;
  };

  int priority_of(const Arrival& arrival) const {
    return open_[by_slot_[arrival.slot].place].priority;
  }
  Arrival take(std::vector<Arrival>::iterator arrival);
  void end(int slot, Result<void> outcome);

  std::vector<Request> by_slot_;
  std::vector<Open> open_;
  std::vector<Arrival> arrived_;
  OnEnd on_end_;
};

}  // namespace offstage::universe
