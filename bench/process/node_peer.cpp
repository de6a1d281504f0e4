#include <format>
#include <utility>

#include "command.hpp"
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
  return std::stod(output_of(std::format("node \"{}\" {} {} {} {}", PEER_SCRIPT, package_,
                                         jobs_in_flight, seconds, settings)));
}

}  // namespace bench
