#include <array>
#include <cstdio>
#include <format>
#include <stdexcept>
#include <utility>

#include "peers.hpp"

namespace bench {

NodePeer::NodePeer(std::string package, const std::vector<std::string>& candidates)
    : package_(std::move(package)) {
  double best = 0;
  for (const std::string& candidate : candidates) {
    const double rate = measure(candidate, round_seconds / 2);
    if (rate > best) std::tie(best, settings_) = std::pair(rate, candidate);
  }
}

double NodePeer::measure(const std::string& settings, double seconds) const {
  const std::string command = std::format("node \"{}\" {} {} {} {}", PEER_SCRIPT, package_,
                                          jobs_in_flight, seconds, settings);
  std::array<char, 64> line{};
  // NOLINTNEXTLINE(bugprone-command-processor): every word of it is this benchmark's own
  std::FILE* const output = popen(command.c_str(), "r");
  const bool answered =
      output != nullptr && std::fgets(line.data(), line.size(), output) != nullptr;
  if (!answered || pclose(output) != 0) throw std::runtime_error(command + " failed");
  return std::stod(line.data());
}

}  // namespace bench
