// The worker's end of the Web Worker port. The other half is js/server.js.

#include <emscripten/em_macros.h>

#include <optional>
#include <unordered_map>

#include "offstage/web.hpp"
#include "port/host.hpp"
#include "web/channel.hpp"
#include "web/describe.hpp"

extern "C" {
emscripten::EM_VAL offstage_server_open();
void offstage_server_fail(emscripten::EM_VAL server, const char* reason);
void offstage_server_wake(emscripten::EM_VAL server);
bool offstage_server_listen(emscripten::EM_VAL server, double job, offstage::detail::Signal signal);
}

namespace offstage::detail {
namespace {

/// Jobs and steps run back to back for this long. Then the event loop gets a turn.
constexpr double slice_ms = 2;
/// A job that keeps the event loop waiting for longer has to listen in some other way.
constexpr double deaf_after_ms = 4;
/// A task is quick once this many of its runs in a row were. Coarse clocks tick in 0.1 ms.
constexpr int quick_runs = 8;
constexpr double quick_run_ms = 0.25;
/// So that the owner works on one batch of replies while the worker makes the next.
constexpr int most_replies_kept = 32;

class Server final : private Waker {
 public:
  Server(EM_VAL channel, const Registry& registry, Log log)
      : channel_(channel),
        host_(
            registry, {steady_milliseconds, std::move(log), this},
            [this](const Message& message) { send(message); },
            [this](JobId job, Signal signal) { return listen(job, signal); }) {}

  void receive() {
    while (auto message = channel_.next()) host_.receive(*std::move(message));
  }

  /// Returns the time until it should be called again.
  Milliseconds run_slice(bool may_keep_replies) {
    slice_began_ = steady_milliseconds();
    Polled polled = Polled::worked;
    for (double now = slice_began_; polled != Polled::idle && now - slice_began_ < slice_ms;) {
      int& streak = quick_streaks_[host_.next_task()];
      is_keeping_ = may_keep_replies && streak == quick_runs;
      if (!is_keeping_ || kept_ >= most_replies_kept) flush();
      polled = host_.step();
      const double before = std::exchange(now, steady_milliseconds());
      streak = now - before < quick_run_ms ? std::min(streak + 1, quick_runs) : 0;
    }
    is_keeping_ = false;
    flush();
    return polled == Polled::idle ? host_.idle_time() : Milliseconds(0);
  }

 private:
  void wake() override { offstage_server_wake(channel_.js()); }

  void flush() {
    if (std::exchange(kept_, 0) > 0) channel_.flush();
  }

  void send(const Message& message) {
    channel_.queue(message);
    if (++kept_ > most_replies_kept || !is_keeping_) flush();
  }

  bool listen(JobId job, Signal signal) {
    if (steady_milliseconds() - slice_began_ < deaf_after_ms) return false;
    is_keeping_ = false;
    flush();
    const bool heard = offstage_server_listen(channel_.js(), static_cast<double>(job), signal);
    receive();
    return heard;
  }

  Channel channel_;
  double slice_began_ = 0;
  /// Posting a message costs more than a quick job, so their replies wait for each other.
  bool is_keeping_ = false;
  int kept_ = 0;
  std::unordered_map<const TaskInfo*, int> quick_streaks_;
  Host host_;
};

/// A worker has no exit, so this is never destroyed.
Server* server = nullptr;

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE void offstage_server_receive() { server->receive(); }

EMSCRIPTEN_KEEPALIVE double offstage_server_run(bool may_keep_replies) {
  return server->run_slice(may_keep_replies).count();
}
}

}  // namespace offstage::detail

int offstage::serve(const Registry& registry, Log log) {
  if (detail::describe_if_asked(registry)) return 0;
  const auto channel = detail::val::take_ownership(offstage_server_open());
  try {
    detail::server =
        new detail::Server(detail::val(channel).release_ownership(), registry, std::move(log));
  } catch (...) {
    offstage_server_fail(channel.as_handle(), detail::caught_error().message.c_str());
  }
  return 0;
}
