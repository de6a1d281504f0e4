#include <atomic>
#include <mutex>
#include <system_error>
#include <thread>

#include "job/doorbell.hpp"
#include "platform/thread.hpp"
#include "pool/alarm.hpp"

namespace offstage::detail {
namespace {

class ThreadAlarm final : public Alarm {
 public:
  explicit ThreadAlarm(Check check) : check_(std::move(check)) {}
  ~ThreadAlarm() override { stop(); }

  void rearm() override {
    if (!is_running()) start();
    changed_.store(true);
    doorbell_.ring();
  }

  bool is_running() const override { return is_running_.load(); }

  void stop() override {
    {
      const std::scoped_lock until_started(start_mutex_);
      stopped_.store(true);
    }
    doorbell_.ring();
    if (thread_.joinable()) thread_.join();
  }

 private:
  void start() {
    const std::scoped_lock lock(start_mutex_);
    if (is_running() || stopped_.load()) return;
    try {
      thread_ = std::thread([this] { watch(); });
    } catch (const std::system_error&) {
      return;  // The next `rearm` tries again.
    }
    is_running_.store(true);
  }

  void watch() {
    // Otherwise it would be just like whichever thread set the first limit.
    std::ignore = set_up_this_thread("offstage-timer", ThreadPriority::normal);
    if (!cores_.empty()) std::ignore = keep_this_thread_on(cores_);
    while (!stopped_.load()) {
      changed_.store(false);
      doorbell_.wait([this] { return changed_.load() || stopped_.load(); }, check_());
    }
  }

  Check check_;
  const std::vector<int> cores_ = cores_of_this_thread();
  std::mutex start_mutex_;
  std::atomic<bool> is_running_ = false;
  std::atomic<bool> changed_ = false;
  std::atomic<bool> stopped_ = false;
  Doorbell doorbell_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Alarm> make_alarm(Alarm::Check check) {
  return std::make_unique<ThreadAlarm>(std::move(check));
}

}  // namespace offstage::detail
