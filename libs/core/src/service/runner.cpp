#include "service/runner.hpp"

#include <algorithm>

namespace offstage::detail {

Errand::Errand(Runner& runner, JobId job_id, Slot request, const TaskInfo& handler)
    : OpenCall(runner.scratch_),
      id(job_id),
      runner_(runner),
      run_({handler, request.holds, request.room}, *this) {}

bool Errand::interrupted() {
  return (!answered_ && hears(Signal::interrupt)) || id <= runner_.interrupted_through_.load();
}

void Errand::tick_in(Milliseconds delay) { runner_.tick_in(delay); }
void Errand::send_event(Draft event) { runner_.emit_(std::move(event)); }
void* Errand::service_object() { return runner_.object_.get(); }

std::shared_ptr<OpenCall> Errand::defer() {
  deferred_ = true;
  return shared_from_this();
}

void Errand::replied() {
  has_reply_ = true;
  // Otherwise its handler is still running, and may yet throw.
  if (!place_) return;
  Runner::answer(*this);
  runner_.deferred_.erase(*place_);
}

class Runner::TickContext final : public ServiceContext {
 public:
  explicit TickContext(Runner& runner) : ServiceContext(runner.scratch_), runner_(runner) {}

  bool canceled() override { return false; }
  bool interrupted() override { return false; }
  void progress(std::uint64_t /*done*/, std::uint64_t /*total*/) override {}
  void tick_in(Milliseconds delay) override { runner_.tick_in(delay); }

 private:
  void send_event(Draft event) override { runner_.emit_(std::move(event)); }
  void* service_object() override { return runner_.object_.get(); }
  std::shared_ptr<OpenCall> defer() override { return nullptr; }

  Runner& runner_;
};

Runner::Runner(std::shared_ptr<const ServiceInfo> service, const Environment& environment,
               Emit emit, const std::atomic<JobId>& interrupted_through)
    : service_(std::move(service)),
      environment_(environment),
      tick_clock_(environment.clock ? environment.clock : steady_milliseconds),
      emit_(std::move(emit)),
      interrupted_through_(interrupted_through),
      object_(service_ ? service_->construct() : nullptr) {
  tick_in(Milliseconds(0));
}

Runner::~Runner() {
  if (running_) drop(*running_);
  for (const auto& errand : waiting_) drop(*errand);
  for (const auto& errand : deferred_) drop(*errand);
}

void Runner::answer(Errand& errand) {
  errand.dropped_ = errand.told_to_stop();
  errand.answered_ = true;
  errand.answer(errand.run_, errand.duration_ms_);
}

void Runner::drop(Errand& errand) {
  errand.run_.end<void>(failure(ErrorCode::canceled, "canceled"));
  answer(errand);
}

void Runner::add(std::shared_ptr<Errand> errand) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(std::move(errand));
}

const TaskInfo* Runner::next_task() {
  if (running_) return &running_->run_.slot.task;
  const std::scoped_lock lock(mutex_);
  return waiting_.empty() ? nullptr : &waiting_.front()->run_.slot.task;
}

void Runner::drop_if_waiting(JobId id) {
  std::unique_lock lock(mutex_);
  const auto found = std::ranges::find(waiting_, id, &Errand::id);
  if (found == waiting_.end()) return;
  const auto errand = std::move(*found);
  waiting_.erase(found);
  lock.unlock();
  drop(*errand);
}

void Runner::tick_in(Milliseconds delay) {
  if (service_ && service_->tick) tick_at_ = std::min(tick_at_, tick_clock_() + delay.count());
}

Milliseconds Runner::idle_time() const {
  return tick_at_ == forever.count() ? forever : Milliseconds(tick_at_ - tick_clock_());
}

bool Runner::tick() {
  if (idle_time().count() > 0) return false;
  tick_at_ = forever.count();
  try {
    TickContext context(*this);
    tick_in(service_->tick(object_.get(), context));
  } catch (...) {
    environment_.warn("a service's tick failed: " + caught_error().message);
  }
  return true;
}

Polled Runner::advance() {
  if (!running_) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty()) return Polled::idle;
    running_ = std::move(waiting_.front());
    waiting_.pop_front();
  }
  Errand& errand = *running_;
  const double before = environment_.now();
  const bool ended = errand.run_.advance(environment_.waker);
  errand.duration_ms_ += environment_.now() - before;
  if (!ended) return errand.run_.steps.waits() ? Polled::idle : Polled::paused;

  const auto finished = std::move(running_);
  if (!errand.deferred_ || errand.has_reply_ || errand.run_.error) {
    answer(errand);
  } else if (errand.told_to_stop()) {
    drop(errand);
  } else {
    errand.place_ = deferred_.insert(deferred_.end(), finished);
  }
  return Polled::worked;
}

Polled Runner::step() {
  bool worked = false;
  if (deferred_may_have_stopped_.load() && deferred_may_have_stopped_.exchange(false)) {
    worked = 0 != deferred_.remove_if([](const auto& errand) {
      return errand->told_to_stop() && (drop(*errand), true);
    });
  }
  const bool ticked = tick();
  const Polled advanced = advance();
  // A service that always wants its next tick at once must not keep an inline pump from ending.
  if (ticked && idle_time().count() <= 0) return Polled::paused;
  return std::max(advanced, worked || ticked ? Polled::worked : Polled::idle);
}

}  // namespace offstage::detail
