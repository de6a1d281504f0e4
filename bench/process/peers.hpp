#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace bench {

inline constexpr int jobs_in_flight = 128;
inline constexpr std::size_t buffer_bytes = std::size_t{1} << 20U;
inline constexpr int buffers_in_flight = 4;
inline constexpr double round_seconds = 1;

/// A pool from npm. Each measurement is a fresh run of Node.
class NodePeer {
 public:
  /// Tries each of the `candidates`, which are lists of `option=value`, and keeps the fastest.
  NodePeer(std::string package, const std::vector<std::string>& candidates);

  double jobs_per_second() const { return measure(settings_, round_seconds); }
  const std::string& settings() const { return settings_; }

 private:
  double measure(const std::string& settings, double seconds) const;

  std::string package_;
  std::string settings_;
};

/// Buffers a second that go to a child process and back, with `read` and `write` alone, over pipes
/// of `pipe_bytes`. It forks, so call it while this process has one thread.
double bare_pipe_buffers_per_second(std::size_t pipe_bytes);

}  // namespace bench
