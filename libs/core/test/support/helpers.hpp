#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <offstage/offstage.hpp>
#include <string>
#include <vector>

namespace test {

using namespace std::chrono_literals;

/// "ok", or the name of the error's code.
template <class T>
std::string outcome(const offstage::Result<T>& result) {
  return result ? "ok" : std::string(to_string(result.error().code));
}

/// The outcomes that callbacks were given, in order.
struct Outcomes : std::vector<std::string> {
  auto note() {
    return [this](const auto& result) { push_back(outcome(result)); };
  }
};

struct FakeClock {
  std::atomic<double> now = 0;
  offstage::Clock clock() {
    return [this] { return now.load(); };
  }
  void advance(double ms) { now = now + ms; }
};

class LogBook {
 public:
  offstage::Log log();
  std::vector<std::string> lines(offstage::LogLevel level) const;
  std::vector<std::string> warnings() const { return lines(offstage::LogLevel::warning); }

 private:
  mutable std::mutex mutex_;
  std::vector<std::pair<offstage::LogLevel, std::string>> lines_;
};

/// A temporary path. Its file is a signal that any process can give or see.
class Flag {
 public:
  Flag();
  Flag(const Flag&) = delete;
  Flag& operator=(const Flag&) = delete;
  ~Flag();

  void raise() const;
  bool raised() const;
  const std::string path;
};

// These throw if the condition is still false after 30 s.
void wait_until(const std::function<bool()>& holds);
void pump_until(auto& pumpable, const std::function<bool()>& holds) {
  wait_until([&] { return holds() || (pumpable.pump(), holds()); });
}

/// Pumps until the job has reported progress.
template <class T>
offstage::Job<T> started(auto& pool, offstage::Job<T> job) {
  const auto reported = std::make_shared<bool>(false);
  job.on_progress([reported](offstage::Progress) { *reported = true; });
  pump_until(pool, [&] { return *reported; });
  return job;
}

}  // namespace test
