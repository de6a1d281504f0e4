#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "offstage/detail/wire/codec.hpp"
#include "offstage/port.hpp"
#include "pool/worker.hpp"
#include "port/weight.hpp"
#include "task/catalog.hpp"
#include "wire/envelope.hpp"
#include "wire/shared_ledger.hpp"

namespace offstage::detail {

/// How one of Offstage's own ports differs from a user's.
struct PortTraits {
  bool runs_in_pump = false;
  /// Its worker reads no message while a job runs, so silence does not mean that it is frozen.
  bool is_deaf_in_jobs = false;
  /// Starts that fail in a row share one start limit, and the port says what it was waiting for.
  bool downloads_workers = false;
};

/// The pool's end of every port that encodes: it turns jobs into messages and replies into results,
/// and replaces a worker that dies. That work is done on the port's threads, not the owner's.
class PortWorker final : public Worker, PortOwner {
 public:
  PortWorker(const WorkerResources& resources, std::unique_ptr<Port> port, PortTraits traits);

  void start() override;
  void wake() override { port_->notify(); }
  void on_stop() override;
  void on_reminder() override;
  Polled poll() override { return port_->poll(); }
  void help(const std::function<bool()>& is_over) override { port_->help(is_over); }
  void forget_plug_ins() override;
  void terminate(Milliseconds grace) override;

  /// The first job that the worker has been sent and that `matches`, or null.
  const JobRecord* find_sent(auto matches) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(flights_, matches, &Flight::job);
    return found != flights_.end() ? found->job : nullptr;
  }

 private:
  enum class State : std::uint8_t { starting, ready, dying, dead };

  /// What has been found out about a task since this worker was ready.
  struct Known {
    /// It can give way.
    bool has_steps = false;
    weight::Estimate estimate{};
  };

  /// A job that the worker has been sent.
  struct Flight {
    JobRecord* job;
    JobId id;
    /// Kept only if the job may have to be sent again.
    std::optional<Payload> request;
    Known* task;
    double sent_at;
    int weight = 0;
    int cargo_weight = 0;
    /// When to ask for it back, if it is still waiting.
    double recall_at = forever.count();
    bool is_recalled = false;
    bool cancel_sent = false;
  };
  using Flights = std::deque<Flight>;

  std::optional<Message> next_message() override;
  void on_message(Message message) override { on_messages({&message, 1}); }
  void on_messages(std::span<Message> messages) override;
  void on_death(std::string reason) override;
  void on_shortage(std::string reason) override;
  void on_lost_replies(std::string reason) override;
  void on_stall() override;
  void request_poll(Milliseconds delay) override;

  std::unique_lock<std::mutex> lock_for_port();

  // All of these need the mutex.
  void start_port();
  void remind_in(double delay_ms);
  void queue_cancels();
  /// False if there was no job to take.
  bool queue_request();
  /// Has the running job give way to a more urgent one that the worker has. False if there is none.
  bool queue_hurry();
  JobRecord* take_urgent_job();
  /// The priority above which the running job gives way.
  int floor() const;
  Known& known(const TaskInfo& task);
  Result<Payload> encode_request(JobRecord& job);
  void hear(Message& message);
  void on_success(const envelope::Success& success, std::span<Attachment> attachments);
  void on_failure(envelope::Failure failed);
  void on_begun(const Flights::iterator& flight);
  void on_ready(const envelope::Ready& ready);
  std::optional<Error> decode_response(JobRecord& job, envelope::Encoded payload,
                                       std::span<Attachment> attachments) const;
  Flights::iterator flight_of(JobId id);
  /// Takes it off the list. The next begins, if this one was running.
  JobRecord& land(const Flights::iterator& flight, double now);
  /// `run_ms` is by the worker's own clock, if it has said.
  void finish(const Flights::iterator& flight, std::optional<Error> error,
              std::optional<double> run_ms = {});
  /// Says when it ended, and corrects when it began.
  double time_run(const Flight& flight, std::optional<double> run_ms, double now);
  void signal();
  /// Of one whose request was kept.
  void requeue(const Flights::iterator& flight);
  /// It is not to be woken for any job.
  void stand_down();
  void condemn(std::string reason);
  void wait_out_shortage(const std::string& reason);
  void give_up(const std::string& reason);
  void rescue_flights(const std::string& reason);
  std::string name() const;

  // Sending ahead.
  JobRecord* take_job(double now);
  /// Whether a job of that weight may be sent behind those that the worker has.
  bool may_follow(int weight) const;
  void set_weight(Flight& flight, int weight);
  /// Whether a job that has just been sent must be kept, since it may be sent again.
  bool must_keep(const Flight& flight, const Payload& request) const;
  void watch(Flight& flight, double now);
  void recall_late_jobs();
  /// Stops waiting for recalled jobs, once the worker has said nothing for long.
  void watch_for_silence(bool is_due);
  void requeue_recalled();

  const WorkerResources resources_;
  const std::unique_ptr<Port> port_;
  const PortTraits traits_;
  std::atomic<bool> stops_pending_ = false;
  /// The thread that is inside `Port::start`, with the mutex held.
  std::atomic<std::thread::id> starting_thread_;

  std::mutex mutex_;
  State state_ = State::dead;
  bool was_ready_ = false;
  /// Why we are killing the worker. If it is empty, the port will say.
  std::string condemned_for_;
  int failed_starts_ = 0;
  double start_by_ = 0;
  int deaths_since_reply_ = 0;
  double reminder_at_ = 0;
  /// When the shortage began, if the latest start failed for one.
  std::optional<double> short_since_;
  bool has_reported_shortage_ = false;
  bool is_blame_unknown_ = false;
  bool is_given_up_ = false;
  JobId interrupt_sent_ = 0;
  /// By name, which outlasts a plug-in.
  std::map<std::string, Known, std::less<>> known_;
  const TaskInfo* last_task_ = nullptr;
  Known* last_known_ = nullptr;
  /// The job that has been hurried, until it has begun. No other is sent meanwhile.
  const JobRecord* overtaker_ = nullptr;
  /// In the order in which they will run. The first is running.
  Flights flights_;
  /// How many jobs it may be sent ahead. If there is no number their weights decide.
  std::optional<int> send_ahead_;
  /// The weight of all flights.
  int load_ = 0;
  /// The next job was found too heavy, so none is taken until the worker is free.
  bool is_draining_ = false;
  double last_ended_at_ = 0;
  int silent_looks_ = 0;
  /// The inbox is signalled once, at the end of `on_messages`.
  bool is_in_a_batch_ = false;
  bool owes_signal_ = false;
  /// It is emptied once all of it has been taken.
  std::vector<Message> outgoing_;
  std::size_t taken_ = 0;
  SharedLedger ledger_;
  Schemas schemas_;
};

/// Workers behind the ports that `make` returns.
Workers port_workers(std::function<std::unique_ptr<Port>(const WorkerResources&)> make,
                     PortTraits traits);

}  // namespace offstage::detail
