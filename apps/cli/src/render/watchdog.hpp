#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace offstage::cli::script {

/// Ends the process with a message if something takes too long. Nothing can stop a shader, and
/// while one runs any call to the driver may block, so there is no gentler way out.
class Watchdog {
 public:
  explicit Watchdog(std::chrono::seconds limit);

  /// Starts the time again. The message will begin with `what`.
  void watch(std::string what);

 private:
  void run(const std::stop_token& stop);

  const std::chrono::seconds limit_;
  std::mutex mutex_;
  std::condition_variable_any stopped_;
  std::string what_;
  std::chrono::seconds waited_{0};
  std::jthread thread_;
};

}  // namespace offstage::cli::script
