#pragma once

#include <functional>

#include "support/model.hpp"

namespace test {

/// The Model on worker processes, which are killed as it goes.
struct Ordeal {
  unsigned seed;
  int workers;
  int send_ahead;
  int kills;
  int operations_per_kill;
  /// Whether to end with `terminate`, or by waiting for every job.
  bool terminate;
  std::function<void()> after_each_kill{};

  /// `processes` serve `tasks()`. This process must have no other children.
  void run(const offstage::Workers& processes, Findings& findings) const;
};

}  // namespace test
