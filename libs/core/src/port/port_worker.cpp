// The traffic of a PortWorker. Its starts and deaths are in port_worker_life.cpp, and how many jobs
// it takes in port_worker_ahead.cpp.

#include "port/port_worker.hpp"

#include <algorithm>

#include "job/settle.hpp"
#include "offstage/detail/wire/attachment.hpp"
#include "pool/scheduler.hpp"
#include "service/service_link.hpp"

namespace offstage::detail {

PortWorker::PortWorker(const WorkerResources& resources, std::unique_ptr<Port> port,
                       PortTraits traits)
    : resources_(resources),
      port_(std::move(port)),
      traits_(traits),
      ledger_(resources.options.shared_cache_bytes) {}

void PortWorker::request_poll(Milliseconds delay) {
  if (delay == forever) return;
  const bool at_once = delay.count() <= 0;
  const double at = at_once ? -forever.count() : resources_.environment.now() + delay.count();
  double before = resources_.poll_at.load();
  while (at < before && !resources_.poll_at.compare_exchange_weak(before, at)) {
  }
  if (at_once) resources_.inbox.request_turn();
}

void PortWorker::on_stop() {
  stops_pending_.store(true);
  port_->notify();
}

std::unique_lock<std::mutex> PortWorker::lock_for_port() {
  if (starting_thread_.load(std::memory_order_relaxed) == std::this_thread::get_id()) {
    misuse("a Port's start must not call its owner: start a thread, or use request_poll");
  }
  return std::unique_lock(mutex_);
}

void PortWorker::forget_plug_ins() {
  std::unique_lock lock(mutex_);
  last_task_ = nullptr;
  schemas_ = {};
  ledger_.forget_guests(outgoing_);
  if (outgoing_.empty()) return;
  lock.unlock();
  port_->notify();
  port_->poll();  // An inline worker's cache is in this process.
}

std::optional<Message> PortWorker::next_message() {
  const auto lock = lock_for_port();
  if (state_ != State::ready) return std::nullopt;
  if (stops_pending_.load() && stops_pending_.exchange(false)) queue_cancels();
  if (const JobId through = resources_.link.interrupted_through.load(); through > interrupt_sent_) {
    outgoing_.push_back({envelope::write(envelope::Interrupt{interrupt_sent_ = through})});
  }
  while (!queue_hurry() && outgoing_.empty() && queue_request()) {
  }
  if (outgoing_.empty()) return std::nullopt;
  Message next = std::move(outgoing_[taken_++]);
  if (taken_ == outgoing_.size()) outgoing_.clear(), taken_ = 0;
  return next;
}

void PortWorker::queue_cancels() {
  for (Flight& flight : flights_) {
    if (!resources_.scheduler.must_stop(*flight.job)) continue;
    if (std::exchange(flight.cancel_sent, true)) continue;
    outgoing_.push_back({envelope::write(envelope::Cancel{flight.id})});
  }
}

Result<Payload> PortWorker::encode_request(JobRecord& job) {
  if (JobExtras* extras = extras_if_any(job); extras != nullptr && extras->encoded) {
    return *std::exchange(extras->encoded, std::nullopt);
  }
  if (job.task->request.type == nullptr) {
    return failure("only the thread port runs one, since it cannot be encoded");
  }
  auto payload = encode(job.task->request.type(), job.room(), SharedAs::reference);
  job.slot().clear();
  return payload;
}

int PortWorker::floor() const {
  if (flights_.empty() || !flights_.front().task->has_steps) return Lane::never_gives_way;
  const bool has_room = flights_.size() <= most_paused_jobs + send_ahead_.value_or(0);
  return has_room ? flights_.front().job->priority.load() : Lane::never_gives_way;
}

bool PortWorker::queue_hurry() {
  if (overtaker_ != nullptr || flights_.size() < 2) return false;
  if (!flights_.front().task->has_steps) return false;
  const auto priority = [](const Flight& flight) { return flight.job->priority.load(); };
  const auto first = std::ranges::max_element(flights_, {}, priority);
  if (first == flights_.begin() || first->is_recalled) return false;
  overtaker_ = first->job;
  first->recall_at = forever.count();
  stand_down();
  outgoing_.push_back({envelope::write(envelope::Hurry{first->id})});
  return true;
}

JobRecord* PortWorker::take_urgent_job() {
  Scheduler& scheduler = resources_.scheduler;
  for (const int above = floor();;) {
    scheduler.give_way_above(resources_.lane, above);
    if (above == Lane::never_gives_way || !scheduler.has_urgent_job(resources_.lane, above)) break;
    scheduler.give_way_above(resources_.lane, Lane::never_gives_way);
    if (auto* job = scheduler.take_urgent(resources_.lane, resources_.environment.now(), above))
      return job;
  }
  return nullptr;
}

PortWorker::Known& PortWorker::known(const TaskInfo& task) {
  if (&task == last_task_) return *last_known_;
  last_task_ = &task;
  const auto found = known_.find(task.name);
  return *(last_known_ = found != known_.end() ? &found->second : &known_[std::string(task.name)]);
}

bool PortWorker::queue_request() {
  if (overtaker_ != nullptr) return false;
  JobRecord* job = take_urgent_job();
  const double now = resources_.environment.now();
  const bool is_ahead = job == nullptr && !flights_.empty();
  if (job == nullptr) job = take_job(now);
  if (job == nullptr) return false;
  const TaskInfo& task = *job->task;
  Flight& flight = flights_.emplace_back(Flight{job, job->id, {}, &known(task), now});
  if (resources_.scheduler.must_stop(*job)) return finish(flights_.end() - 1, std::nullopt), true;
  if (flights_.size() == 1 || resources_.rules.overlaps_jobs) resources_.scheduler.begin(*job, now);

  auto payload = encode_request(*job);
  if (payload) {
    flight.cargo_weight = weight::of_request(*payload);
    if (is_ahead && !may_follow(flight.cargo_weight)) {
      is_draining_ = true;
      flight.request = std::move(*payload);
      return requeue(flights_.end() - 1), true;
    }
    if (auto provided = ledger_.provide(payload->references, outgoing_); !provided) {
      payload = Unexpected(std::move(provided.error()));
    }
  }
  if (!payload) {
    const Error error = in_payload_of(job->task->name, payload.error());
    resources_.environment.warn(describe_failure(job->task->name, error));
    finish(flights_.end() - 1, error);
    return true;
  }

  set_weight(flight, std::max(flight.task->estimate.get(), flight.cargo_weight));
  watch(flight, now);
  Message request{envelope::write(
      envelope::Request{job->id, task.name, task.version, schemas_.of(task), payload->bytes})};
  // A buffer can cross with no copy only if none is kept here.
  if (must_keep(flight, *payload)) {
    request.attachments = payload->attachments;
    flight.request = std::move(*payload);
    if (is_ahead) std::ranges::for_each(request.attachments, AttachmentAccess::mark_waiting);
  } else {
    request.attachments = std::move(payload->attachments);
  }
  outgoing_.push_back(std::move(request));
  return true;
}

PortWorker::Flights::iterator PortWorker::flight_of(JobId id) {
  return std::ranges::find(flights_, id, &Flight::id);
}

JobRecord& PortWorker::land(const Flights::iterator& flight, double now) {
  JobRecord& job = *flight->job;
  const bool was_running = flight == flights_.begin();
  set_weight(*flight, 0);
  was_running ? flights_.pop_front() : static_cast<void>(flights_.erase(flight));
  if (overtaker_ == &job) overtaker_ = nullptr;
  if (was_running && !flights_.empty() && !resources_.rules.overlaps_jobs) {
    resources_.scheduler.begin(*flights_.front().job, now);
  }
  return job;
}

double PortWorker::time_run(const Flight& flight, std::optional<double> run_ms, double now) {
  if (&flight != &flights_.front()) return now;
  // Replies to jobs that were sent ahead come in batches, so their arrival says little of each run.
  const bool is_in_a_row = flights_.size() > 1 || flight.sent_at < last_ended_at_;
  if (!is_in_a_row || flight.task->has_steps || resources_.rules.overlaps_jobs)
    return last_ended_at_ = now;
  const double started_at = std::max({flight.sent_at, last_ended_at_, flight.job->queued_at});
  if (run_ms >= 0) {
    flight.job->started_at = started_at;
    return last_ended_at_ = std::min(now, started_at + *run_ms);
  }
  // A failure does not say how long it took. A quick one must not take its followers' time.
  if (now - started_at > weight::longest_wait_ms) last_ended_at_ = now;
  return now;
}

void PortWorker::finish(const Flights::iterator& flight, std::optional<Error> error,
                        std::optional<double> run_ms) {
  const double now = resources_.environment.now();
  const double ended_at = time_run(*flight, run_ms, now);
  JobRecord& job = land(flight, now);
  if (error) {
    job.slot().clear();
    set_error(job, std::move(*error));
  }
  owes_signal_ |= resources_.scheduler.finish_quietly(resources_.lane, job, now, ended_at);
  if (!is_in_a_batch_) signal();
}

void PortWorker::signal() {
  if (std::exchange(owes_signal_, false)) resources_.inbox.signal();
}

void PortWorker::requeue(const Flights::iterator& flight) {
  extras_of(*flight->job).encoded = std::move(flight->request);
  resources_.scheduler.requeue(resources_.lane, land(flight, resources_.environment.now()));
}

void PortWorker::on_begun(const Flights::iterator& flight) {
  if (flight == flights_.end() || flight->job != overtaker_) return;
  overtaker_ = nullptr;
  if (flight == flights_.begin()) return;
  const double now = resources_.environment.now();
  resources_.scheduler.pause(*flights_.front().job, now);
  flights_.front().is_recalled = false;
  flights_.front().recall_at = forever.count();
  std::rotate(flights_.begin(), flight, flight + 1);
  resources_.scheduler.begin(*flights_.front().job, now);
}

void PortWorker::on_messages(std::span<Message> messages) {
  const auto lock = lock_for_port();
  silent_looks_ = 0;
  is_in_a_batch_ = true;
  struct Batch {
    ~Batch() {
      worker.is_in_a_batch_ = false;
      worker.signal();
    }
    PortWorker& worker;
  } const batch{*this};
  for (Message& message : messages) hear(message);
}

void PortWorker::hear(Message& message) {
  if (state_ == State::dying || state_ == State::dead) return;
  auto read = envelope::read(message.bytes);
  // What it failed to say may have been a reply, which its job would wait for in vain.
  if (!read) return condemn("it sent a malformed message: " + read.error().message);
  if (state_ == State::starting) {
    if (const auto* excuse = std::get_if<envelope::Failure>(&*read)) {
      has_reported_shortage_ = excuse->error.detail == "shortage";
      return condemn(excuse->error.message);
    }
    const auto* ready = std::get_if<envelope::Ready>(&*read);
    return ready != nullptr ? on_ready(*ready) : condemn("its first message was not ready");
  }

  if (const auto* success = std::get_if<envelope::Success>(&*read)) {
    on_success(*success, message.attachments);
  } else if (auto* failed = std::get_if<envelope::Failure>(&*read)) {
    on_failure(std::move(*failed));
  } else if (const auto* progress = std::get_if<envelope::Progress>(&*read)) {
    const auto flight = flight_of(progress->job);
    if (flight != flights_.end()) report_progress(*flight->job, {progress->done, progress->total});
  } else if (const auto* begun = std::get_if<envelope::Begun>(&*read)) {
    on_begun(flight_of(begun->job));
  } else if (const auto* returned = std::get_if<envelope::Returned>(&*read)) {
    const auto flight = flight_of(returned->job);
    if (flight != flights_.end() && flight->is_recalled) requeue(flight);
  } else if (std::holds_alternative<envelope::Event>(*read)) {
    resources_.link.post_encoded_event(std::move(message));
  } else {
    condemn("it sent a message that no ready worker sends");
  }
}

void PortWorker::on_success(const envelope::Success& success, std::span<Attachment> attachments) {
  const auto flight = flight_of(success.job);
  if (flight == flights_.end()) return;
  deaths_since_reply_ = 0;
  const int cargo = weight::of_cargo(success.payload.size(), attachments);
  flight->task->estimate.add(success.duration_ms, std::max(cargo, flight->cargo_weight));
  finish(flight, decode_response(*flight->job, success.payload, attachments), success.duration_ms);
}

void PortWorker::on_failure(envelope::Failure failed) {
  const auto flight = flight_of(failed.job);
  if (flight == flights_.end()) return;
  // A task whose long runs are all cancelled is still long.
  const double took_ms = resources_.environment.now() - flight->job->started_at;
  if (flight == flights_.begin() && took_ms > weight::longest_wait_ms)
    flight->task->estimate.add(took_ms, 0);
  finish(flight, std::move(failed.error));
}

std::optional<Error> PortWorker::decode_response(JobRecord& job, envelope::Encoded payload,
                                                 std::span<Attachment> attachments) const {
  const ValueInfo& response = job.task->response;
  job.slot().construct(Holds::response);
  const auto decoded = decode(response.type(), payload, attachments, nullptr, job.room());
  if (decoded) return std::nullopt;
  Error error = in_payload_of(job.task->name, decoded.error());
  resources_.environment.warn(describe_failure(job.task->name, error));
  return error;
}

}  // namespace offstage::detail
