// The owner's end of the Web Worker port. The other half is js/port.js.

#include "offstage/detail/web/web_port.hpp"

#include <emscripten/em_macros.h>

#include <string>

#include "job/settle.hpp"
#include "offstage/web.hpp"
#include "port/port_worker.hpp"
#include "service/runner.hpp"
#include "service/service_link.hpp"
#include "web/channel.hpp"
#include "web/coarse_clock.hpp"

extern "C" {
int offstage_logical_cores();
emscripten::EM_VAL offstage_text(const char* text);
emscripten::EM_VAL offstage_port_open(void* port, int index, emscripten::EM_VAL source,
                                      bool keep_alive);
void offstage_port_start(emscripten::EM_VAL port);
void offstage_port_notify(emscripten::EM_VAL port);
void offstage_port_post(emscripten::EM_VAL port, bool wants_prompt_replies, int held);
void offstage_port_kill(emscripten::EM_VAL port);
void offstage_port_close(emscripten::EM_VAL port);
}

namespace offstage::detail {
namespace {

bool is_small(const Message& message) {
  return weight::of_cargo(message.bytes.size(), message.attachments) < weight::least;
}

/// Messages drive it, through `turn`. All that is submitted in one turn goes in one batch.
class WebPort final : public Port {
 public:
  WebPort(const WorkerResources& resources, const val& source, bool keep_alive)
      : resources_(resources),
        channel_(offstage_port_open(this, resources.lane.index, source.as_handle(), keep_alive)) {}

  void start(PortOwner& owner) override {
    owner_ = &owner;
    offstage_port_start(channel_.js());
  }

  void notify() override {
    // A frame that submits and then pumps need not end before its jobs leave.
    resources_.poll_at.store(-forever.count());
    if (!std::exchange(has_mail_, true)) offstage_port_notify(channel_.js());
  }

  void kill() override { offstage_port_kill(channel_.js()); }

  /// The event loop cannot be held up for a worker to end by itself.
  void terminate(Milliseconds /*grace*/) override {
    offstage_port_close(channel_.js());
    report_death("it was terminated");
  }

  Polled poll() override {
    if (has_mail_) send();
    return Polled::idle;
  }

  void turn() {
    const CoarseClock coarse;
    while (auto message = channel_.next()) {
      const bool was_small = is_small(*message);
      owner_->on_message(*std::move(message));
      if (!was_small) CoarseClock::refresh();
    }
    send();
  }

  void report_death(const char* reason) {
    if (owner_ != nullptr) std::exchange(owner_, nullptr)->on_death(reason);
  }

  /// 1 if the job has been given the signal, 0 if not yet, and -1 if the worker is done with it.
  int state_of(JobId id, Signal signal) const {
    const JobRecord* const job = find_sent([id](const JobRecord* sent) { return sent->id == id; });
    if (job == nullptr) return -1;
    return signal == Signal::cancel ? is_told_to_stop(*job)
                                    : id <= resources_.link.interrupted_through;
  }

 private:
  const JobRecord* find_sent(auto matches) const {
    return static_cast<PortWorker*>(resources_.lane.worker)->find_sent(matches);
  }

  /// A worker may keep a quick job's reply for the next job's batch. If that one then hung, the
  /// first would be blamed, so it must not where a clock is running. A lone job has nothing to wait
  /// for.
  bool wants_prompt_replies() const {
    const auto has_limit = [](const JobRecord* job) {
      const JobExtras* extras = extras_if_any(*job);
      return extras != nullptr && extras->is_timed;
    };
    return resources_.lane.held <= 1 || resources_.rules.overlaps_jobs ||
           resources_.options.cancel_grace < forever || find_sent(has_limit) != nullptr;
  }

  void send() {
    has_mail_ = false;
    if (owner_ == nullptr) return;
    while (const auto message = owner_->next_message()) {
      channel_.queue(*message);
      if (!is_small(*message)) CoarseClock::refresh();
    }
    offstage_port_post(channel_.js(), wants_prompt_replies(), resources_.lane.held);
  }

  const WorkerResources resources_;
  Channel channel_;
  /// Null while there is no worker.
  PortOwner* owner_ = nullptr;
  bool has_mail_ = false;
};

}  // namespace

extern "C" {

EMSCRIPTEN_KEEPALIVE void offstage_port_turn(void* port) { static_cast<WebPort*>(port)->turn(); }

EMSCRIPTEN_KEEPALIVE void offstage_port_died(void* port, const char* reason) {
  static_cast<WebPort*>(port)->report_death(reason);
}

EMSCRIPTEN_KEEPALIVE int offstage_port_signal(void* port, double job, Signal signal) {
  return static_cast<WebPort*>(port)->state_of(static_cast<JobId>(job), signal);
}
}

Workers web_workers_from(val source, bool keep_alive) {
  return port_workers(
      [source = std::move(source), keep_alive](const WorkerResources& resources) {
        return std::make_unique<WebPort>(resources, source, keep_alive);
      },
      {.is_deaf_in_jobs = true, .downloads_workers = true});
}

}  // namespace offstage::detail

// Without threads, the standard library always says 1.
int offstage::available_cores() { return std::max(offstage_logical_cores(), 1); }

offstage::Workers offstage::web_workers(const std::string& url) {
  return detail::web_workers_from(detail::val::take_ownership(offstage_text(url.c_str())), true);
}
