// The traffic of a PortWorker. Its starts and deaths are in port_worker_life.cpp.

#include "port/port_worker.hpp"

#include <algorithm>

#include "job/settle.hpp"
#include "offstage/detail/wire/attachment.hpp"
#include "pool/scheduler.hpp"
#include "service/service_link.hpp"

namespace offstage::detail {

PortWorker::PortWorker(const WorkerSeat& seat, std::unique_ptr<Port> port)
    : seat_(seat), port_(std::move(port)), ledger_(seat.options.shared_cache_bytes) {}

void PortWorker::request_poll(Milliseconds delay) {
  if (delay == forever) return;
  const bool at_once = delay.count() <= 0;
  const double at = at_once ? -forever.count() : seat_.environment.now() + delay.count();
  double before = seat_.poll_at.load();
  while (at < before && !seat_.poll_at.compare_exchange_weak(before, at)) {
  }
  if (at_once) seat_.inbox.request_turn();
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
  schemas_ = {};
  std::vector<Message> forgets;
  ledger_.forget_guests(forgets);
  if (forgets.empty()) return;
  for (Message& forget : forgets) outgoing_.push_back(std::move(forget));
  lock.unlock();
  port_->notify();
  port_->poll();  // An inline worker's cache is in this process.
}

std::optional<Message> PortWorker::next_message() {
  const auto lock = lock_for_port();
  if (state_ != State::ready) return std::nullopt;
  if (stops_pending_.load() && stops_pending_.exchange(false)) queue_cancels();
  if (const JobId through = seat_.link.interrupted_through.load(); through > interrupt_sent_) {
    outgoing_.push_back({envelope::write(envelope::Interrupt{interrupt_sent_ = through})});
  }
  while (!queue_hurry() && outgoing_.empty() && queue_request()) {
  }
  if (outgoing_.empty()) return std::nullopt;
  Message next = std::move(outgoing_.front());
  outgoing_.pop_front();
  return next;
}

void PortWorker::queue_cancels() {
  for (Flight& flight : flights_) {
    if (!seat_.scheduler.must_stop(*flight.job)) continue;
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
  if (flights_.empty() || !flights_.front().has_steps) return Lane::never_gives_way;
  const bool has_room = flights_.size() <= most_paused_jobs + seat_.options.send_ahead;
  return has_room ? flights_.front().job->priority.load() : Lane::never_gives_way;
}

bool PortWorker::queue_hurry() {
  if (overtaker_ != nullptr || flights_.size() < 2 || !flights_.front().has_steps) return false;
  const auto priority = [](const Flight& flight) { return flight.job->priority.load(); };
  const auto first = std::ranges::max_element(flights_, {}, priority);
  if (first == flights_.begin()) return false;
  overtaker_ = first->job;
  stand_down();
  outgoing_.push_back({envelope::write(envelope::Hurry{first->id})});
  return true;
}

JobRecord* PortWorker::take_job() {
  Scheduler& scheduler = seat_.scheduler;
  if (overtaker_ != nullptr) return nullptr;
  for (const int above = floor();;) {
    scheduler.give_way_above(seat_.lane, above);
    if (above == Lane::never_gives_way || !scheduler.has_urgent_job(seat_.lane, above)) break;
    scheduler.give_way_above(seat_.lane, Lane::never_gives_way);
    if (auto* job = scheduler.take_urgent(seat_.lane, seat_.environment.now(), above)) return job;
  }
  if (std::ssize(flights_) > seat_.options.send_ahead) return nullptr;
  return scheduler.take(seat_.lane, seat_.environment.now(), Scheduler::Otherwise::sleep);
}

bool PortWorker::queue_request() {
  JobRecord* const job = take_job();
  if (job == nullptr) return false;
  const TaskInfo& task = *job->task;
  const bool has_steps = std::ranges::find(stepped_, task.name) != stepped_.end();
  flights_.push_back({job, job->id, {}, has_steps});
  if (seat_.scheduler.must_stop(*job)) return finish(flights_.end() - 1, std::nullopt), true;
  if (flights_.size() == 1 || seat_.rules.overlaps_jobs) {
    seat_.scheduler.begin(*job, seat_.environment.now());
  }

  std::vector<Message> shares;
  auto payload = encode_request(*job);
  if (payload) {
    if (auto provided = ledger_.provide(payload->references, shares); !provided) {
      payload = Unexpected(std::move(provided.error()));
    }
  }
  for (Message& share : shares) outgoing_.push_back(std::move(share));
  if (!payload) {
    const Error error = in_payload_of(job->task->name, payload.error());
    seat_.environment.warn(describe_failure(job->task->name, error));
    finish(flights_.end() - 1, error);
    return true;
  }

  Message request{envelope::write(
      envelope::Request{job->id, task.name, task.version, schemas_.of(task), payload->bytes})};
  // A receiver in this process can adopt a buffer only if no copy of it is kept here.
  const JobExtras* extras = extras_if_any(*job);
  // A job that has given way is not to blame for a death. But a JavaScript object would be cloned.
  const bool may_give_way =
      has_steps && std::ranges::none_of(payload->attachments, AttachmentAccess::external);
  const bool may_resend =
      flights_.size() > 1 || may_give_way || (extras != nullptr && extras->retries > 0);
  if (may_resend && seat_.rules.replaces_workers) {
    request.attachments = payload->attachments;
    flights_.back().request = std::move(*payload);
  } else {
    request.attachments = std::move(payload->attachments);
  }
  outgoing_.push_back(std::move(request));
  return true;
}

void PortWorker::finish(const Flights::iterator& flight, std::optional<Error> error) {
  JobRecord& job = *flight->job;
  const bool was_running = flight == flights_.begin();
  flights_.erase(flight);
  if (overtaker_ == &job) overtaker_ = nullptr;
  if (error) {
    job.slot().clear();
    set_error(job, std::move(*error));
  }
  const double now = seat_.environment.now();
  seat_.scheduler.finish(seat_.lane, job, now);
  if (was_running && !flights_.empty() && !seat_.rules.overlaps_jobs) {
    seat_.scheduler.begin(*flights_.front().job, now);
  }
}

void PortWorker::on_begun(const Flights::iterator& flight) {
  if (flight == flights_.end() || flight->job != overtaker_) return;
  overtaker_ = nullptr;
  if (flight == flights_.begin()) return;
  const double now = seat_.environment.now();
  seat_.scheduler.pause(*flights_.front().job, now);
  std::rotate(flights_.begin(), flight, flight + 1);
  seat_.scheduler.begin(*flights_.front().job, now);
}

void PortWorker::on_message(Message message) {
  auto read = envelope::read(message.bytes);
  const auto lock = lock_for_port();
  if (state_ == State::dying || state_ == State::dead) return;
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

  const auto flight_of = [this](JobId id) { return std::ranges::find(flights_, id, &Flight::id); };
  if (const auto* success = std::get_if<envelope::Success>(&*read)) {
    const auto flight = flight_of(success->job);
    if (flight == flights_.end()) return;
    deaths_since_reply_ = 0;
    finish(flight, decode_response(*flight->job, success->payload, message.attachments));
  } else if (auto* failed = std::get_if<envelope::Failure>(&*read)) {
    const auto flight = flight_of(failed->job);
    if (flight != flights_.end()) finish(flight, std::move(failed->error));
  } else if (const auto* progress = std::get_if<envelope::Progress>(&*read)) {
    const auto flight = flight_of(progress->job);
    if (flight != flights_.end()) report_progress(*flight->job, {progress->done, progress->total});
  } else if (const auto* begun = std::get_if<envelope::Begun>(&*read)) {
    on_begun(flight_of(begun->job));
  } else if (std::holds_alternative<envelope::Event>(*read)) {
    seat_.link.post_encoded_event(std::move(message));
  } else {
    condemn("it sent a message that no ready worker sends");
  }
}

std::optional<Error> PortWorker::decode_response(JobRecord& job, envelope::Encoded payload,
                                                 std::span<Attachment> attachments) const {
  const ValueInfo& response = job.task->response;
  job.slot().construct(Holds::response);
  const auto decoded = decode(response.type(), payload, attachments, nullptr, job.room());
  if (decoded) return std::nullopt;
  Error error = in_payload_of(job.task->name, decoded.error());
  seat_.environment.warn(describe_failure(job.task->name, error));
  return error;
}

}  // namespace offstage::detail
