// A port of your own, with both of its ends. Where a real one has a socket, this has a function
// call.

#include <condition_variable>
#include <mutex>
#include <offstage/offstage.hpp>
#include <thread>

namespace {

struct Square {
  static constexpr std::string_view name = "maths.square";
  static constexpr int version = 1;
  using Request = int;
  using Response = int;
  static int run(int side, offstage::Context& /*context*/) { return side * side; }
};

/// Not a `std::counting_semaphore`, which with g++ 12 for Windows can miss a wake-up.
class Bell {
 public:
  void ring() {
    const std::scoped_lock lock(mutex_);
    has_rung_ = true;
    rung_.notify_one();
  }
  void wait() {
    std::unique_lock lock(mutex_);
    rung_.wait(lock, [this] { return has_rung_; });
    has_rung_ = false;
  }

 private:
  std::mutex mutex_;
  std::condition_variable rung_;
  bool has_rung_ = false;
};

class LocalPort final : public offstage::Port {
 public:
  void start(offstage::PortOwner& owner) override {
    worker_ = std::jthread([this, &owner] { work_for(owner); });
  }
  void notify() override { mail_.ring(); }
  void kill() override { hang_up(); }
  void terminate(offstage::Milliseconds /*grace*/) override {
    hang_up();
    worker_ = {};
  }

 private:
  void hang_up() {
    is_hung_up_ = true;
    notify();
  }

  void work_for(offstage::PortOwner& owner) {
    const auto to_pool = [&](offstage::Message message) {
      const std::scoped_lock in_order(mutex_);
      owner.on_message(std::move(message));
      notify();
    };
    {
      offstage::WorkerEnd end(offstage::registry<Square>(), to_pool);
      const std::jthread carrier([&] {
        for (bool is_last = false; !is_last;) {
          mail_.wait();
          is_last = is_hung_up_.exchange(false);
          while (auto message = owner.next_message()) end.receive(std::move(*message));
        }
        end.close();
      });
      end.run();
    }
    owner.on_death("its link was closed");
  }

  Bell mail_;
  std::atomic<bool> is_hung_up_ = false;
  std::mutex mutex_;
  std::jthread worker_;
};

}  // namespace

int main() {
  offstage::Pool pool{offstage::ports([](int /*index*/) { return std::make_unique<LocalPort>(); }),
                      {.workers = 2}};
  int sum = 0;
  for (int side = 1; side <= 100; ++side) {
    pool.submit<Square>(side).then([&](offstage::Result<int> area) { sum += area.value_or(0); });
  }
  pool.drain();
  return sum == 338'350 ? 0 : 1;
}
