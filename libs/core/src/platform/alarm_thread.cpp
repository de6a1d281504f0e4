#include <atomic>
#include <mutex>
#include <thread>

#include "job/doorbell.hpp"
#include "pool/alarm.hpp"

namespace offstage::detail {
namespace {

class ThreadAlarm final : public Alarm {
 public:
  explicit ThreadAlarm(Check check) : check_(std::move(check)) {}
  ~ThreadAlarm() override { stop(); }

  void rearm() override {
    std::call_once(started_, [this] { thread_ = std::thread([this] { watch(); }); });
    changed_.store(true);
    doorbell_.ring();
  }

  void stop() override {
    std::call_once(started_, [] {});
    stopped_.store(true);
    doorbell_.ring();
    if (thread_.joinable()) thread_.join();
  }

 private:
  void watch() {
    while (!stopped_.load()) {
      changed_.store(false);
      doorbell_.wait([this] { return changed_.load() || stopped_.load(); }, check_());
    }
  }

  Check check_;
  std::once_flag started_;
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
