#pragma once

// For the tests of programs that use Offstage. With both of these a run depends on nothing but its
// seed, so a race in the code under test can be found by trying seeds, and then replayed.

#include <atomic>
#include <cstdint>
#include <memory>

#include "offstage/clock.hpp"
#include "offstage/workers.hpp"

namespace offstage::test_kit {

/// A Clock that moves only when told to. Copies are the same clock, and any thread may use it.
class ManualClock {
 public:
  double operator()() const { return now_->load(); }
  void advance(Milliseconds time) { now_->fetch_add(time.count()); }

 private:
  std::shared_ptr<std::atomic<double>> now_ = std::make_shared<std::atomic<double>>(0);
};

/// The inline port, with each step held up for a number of pumps that `seed` decides, the same on
/// every platform. Jobs finish in any order that the pool's number of workers allows, so set that.
Workers shuffled(Registry registry, std::uint64_t seed);

}  // namespace offstage::test_kit
