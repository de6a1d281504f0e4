#include "port/host.hpp"

#include <algorithm>
#include <atomic>

#include "offstage/detail/boxed_slot.hpp"
#include "port/progress_throttle.hpp"
#include "wire/codec.hpp"

namespace offstage::detail {

class Host::HostedJob final : public Context {
 public:
  HostedJob(Host& host, JobId job_id, const TaskInfo& task)
      : Context(host.scratch_), id(job_id), box(task), run(box.slot(), *this), host_(host) {}

  bool canceled() override { return stop.load(std::memory_order_relaxed); }
  void progress(std::uint64_t done, std::uint64_t total) override {
    if (throttle.admit({done, total}, host_.environment_.now())) {
      host_.send(envelope::Progress{id, done, total});
    }
  }

  const JobId id;
  std::atomic<bool> stop = false;
  /// Under the host's mutex.
  bool begun = false;
  double duration_ms = 0;
  ProgressThrottle throttle;
  BoxedSlot box;
  Run run;

 private:
  Host& host_;
};

Host::Host(Registry registry, Environment environment, Send send_message)
    : environment_(std::move(environment)),
      send_(std::move(send_message)),
      catalog_(std::move(registry)) {
  send(envelope::Ready{catalog_.names(), envelope::protocol});
}

Host::~Host() = default;

void Host::send(const envelope::Any& envelope, std::vector<Attachment> attachments) {
  send_({envelope::write(envelope), std::move(attachments)});
}

void Host::fail(JobId id, std::string_view task, Error error) {
  if (error.code != ErrorCode::canceled) environment_.warn(describe_failure(task, error));
  send(envelope::Failure{id, std::move(error)});
}

void Host::receive(Message message) {
  const auto read = envelope::read(message.bytes);
  if (!read) {
    environment_.warn("a worker dropped a malformed message: " + read.error().message);
  } else if (const auto* request = std::get_if<envelope::Request>(&*read)) {
    accept(*request, message.attachments);
  } else if (const auto* canceled = std::get_if<envelope::Cancel>(&*read)) {
    cancel(canceled->job);
  } else if (const auto* share = std::get_if<envelope::Share>(&*read)) {
    shared_.put(share->id, share->payload, std::move(message.attachments));
  } else if (const auto* forget = std::get_if<envelope::Forget>(&*read)) {
    shared_.forget(forget->id);
  } else {
    environment_.warn("a worker dropped a message that was meant for a pool");
  }
}

void Host::accept(const envelope::Request& request, std::span<Attachment> attachments) {
  const auto task = catalog_.match(request.task, request.task_version, request.schema);
  if (!task) return fail(request.job, request.task, task.error());

  auto job = std::make_unique<HostedJob>(*this, request.job, **task);
  const Slot slot = job->run.slot;
  slot.task.request.construct(slot.room);
  slot.holds = Holds::request;
  auto decoded =
      decode(slot.task.request.type(), request.payload, attachments, &shared_, slot.room);
  if (!decoded) {
    return fail(request.job, request.task, in_payload_of(request.task, decoded.error()));
  }
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
}

void Host::cancel(JobId id) {
  std::unique_lock lock(mutex_);
  const auto found = std::ranges::find(jobs_, id, &HostedJob::id);
  if (found == jobs_.end()) return;
  if ((*found)->begun) return (*found)->stop.store(true, std::memory_order_relaxed);
  const auto dropped = std::move(*found);
  jobs_.erase(found);
  lock.unlock();
  fail(id, {}, {ErrorCode::canceled, "canceled"});
}

Polled Host::step() {
  std::unique_lock lock(mutex_);
  if (jobs_.empty()) return Polled::idle;
  HostedJob& job = *jobs_.front();
  job.begun = true;
  lock.unlock();

  const double before = environment_.now();
  const bool ended = job.run.advance();
  job.duration_ms += environment_.now() - before;
  if (!ended) return Polled::paused;

  lock.lock();
  const auto finished = std::move(jobs_.front());
  jobs_.pop_front();
  lock.unlock();
  reply(*finished);
  return Polled::worked;
}

void Host::reply(HostedJob& job) {
  const Slot slot = job.run.slot;
  if (job.canceled()) return fail(job.id, slot.task.name, {ErrorCode::canceled, "canceled"});
  if (const auto last = job.throttle.take_withheld()) {
    send(envelope::Progress{job.id, last->done, last->total});
  }
  if (job.run.error) return fail(job.id, slot.task.name, std::move(*job.run.error));
  auto payload = encode(slot.task.response.type(), slot.room, SharedAs::value);
  if (!payload) return fail(job.id, slot.task.name, in_payload_of(slot.task.name, payload.error()));
  send(envelope::Success{job.id, payload->bytes, job.duration_ms}, std::move(payload->attachments));
}

}  // namespace offstage::detail
