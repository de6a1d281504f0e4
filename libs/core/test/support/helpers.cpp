#include "support/helpers.hpp"

#include <random>
#include <stdexcept>

#include "support/signals.hpp"

namespace test {
namespace {

std::string unused_path() {
  std::random_device random;
  return signal_path("offstage-" + std::to_string(random()) + '-' + std::to_string(random()));
}

}  // namespace

offstage::Log LogBook::log() {
  return [this](offstage::LogLevel level, std::string_view line) {
    const std::scoped_lock lock(mutex_);
    lines_.emplace_back(level, line);
  };
}

std::vector<std::string> LogBook::lines(offstage::LogLevel level) const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::string> found;
  for (const auto& [its_level, line] : lines_) {
    if (its_level == level) found.push_back(line);
  }
  return found;
}

Flag::Flag() : path(unused_path()) {}
Flag::~Flag() { set_signal(path, false); }
void Flag::raise() const { set_signal(path, true); }
bool Flag::raised() const { return is_raised(path); }

void wait_until(const std::function<bool()>& holds) {
  const auto give_up_at = std::chrono::steady_clock::now() + 30s;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > give_up_at) throw std::runtime_error("waited in vain");
    pause_owner();
  }
}

}  // namespace test
