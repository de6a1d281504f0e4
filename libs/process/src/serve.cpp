// The worker's end of the process port.

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <thread>
#include <utility>

#include "frame_reader.hpp"
#include "frame_writer.hpp"
#include "job/doorbell.hpp"
#include "offstage/process.hpp"
#include "platform/stream.hpp"
#include "port/host.hpp"

namespace offstage {
namespace detail {
namespace {

/// How long the jobs in hand may go on once the input has ended.
constexpr std::chrono::seconds last_jobs_limit{1};

constexpr int success = 0;
constexpr int failed = 1;
constexpr int unusable_input = 2;

int report(int status, const std::string& problem) {
  log_warnings(LogLevel::warning, "a worker " + problem);
  return status;
}

/// The calling thread runs jobs, and another reads, so that a running task can be cancelled.
class Server {
 public:
  Server(Stream input, Stream output) : input_(std::move(input)), output_(std::move(output)) {}

  int run(const Registry& registry, Log log) {
    // The thread comes first, since making the host tells the pool that this worker is ready.
    std::promise<bool> has_host;
    std::jthread reader;
    try {
      reader = std::jthread([this, may_read = has_host.get_future()]() mutable {
        if (may_read.get()) read_then_watch();
      });
    } catch (const std::system_error& error) {
      return refuse(
          {ErrorCode::unavailable, std::string("it has no thread: ") + error.what(), "shortage"});
    }
    try {
      host_.emplace(registry, Environment{steady_milliseconds, std::move(log)},
                    [this](Message message) { send(std::move(message)); });
    } catch (...) {
      has_host.set_value(false);
      return refuse(caught_error());
    }
    has_host.set_value(true);
    run_jobs();
    host_.reset();
    finished_.store(true);
    finish_bell_.ring();
    reader.join();
    return status_;
  }

 private:
  int refuse(Error why) {
    send({envelope::write(envelope::Failure{0, std::move(why)})});
    return failed;
  }

  /// The message has left when this returns, so a crash in the next job cannot take it along.
  void send(Message message) {
    const std::scoped_lock lock(send_mutex_);
    writer_.add(std::move(message));
    try {
      while (!writer_.empty()) {
        const auto written = output_.write(writer_.pending());
        if (!written) std::_Exit(failed);
        writer_.consume(*written);
      }
    } catch (const std::exception& error) {
      std::_Exit(report(failed, std::string("lost its output: ") + error.what()));
    }
  }

  void run_jobs() noexcept {
    while (true) {
      const bool has_all_input = input_ended_.load();
      has_news_.exchange(false);
      const Polled polled = host_->step();
      if (has_all_input && !host_->has_jobs()) return;
      if (polled != Polled::idle) continue;
      news_bell_.wait([this] { return has_news_.load() || input_ended_.load(); },
                      host_->idle_time());
    }
  }

  int read_input() {
    FrameReader reader;
    while (const auto count = input_.read(reader.room())) {
      reader.add(*count);
      auto next = reader.next();
      for (; next && *next; next = reader.next()) {
        host_->receive(std::move(**next));
        has_news_.store(true);
        news_bell_.ring();
      }
      if (!next) return report(unusable_input, "was sent " + next.error().message);
    }
    return reader.is_inside_a_frame() ? report(unusable_input, "was sent half a frame") : success;
  }

  void read_then_watch() {
    try {
      status_ = read_input();
    } catch (const std::exception& error) {
      status_ = report(unusable_input, std::string("lost its input: ") + error.what());
    }
    input_ended_.store(true);
    news_bell_.ring();
    // An owner on another machine cannot kill this process, and may itself be dead.
    if (!finish_bell_.wait([this] { return finished_.load(); }, last_jobs_limit)) {
      std::_Exit(report(failed, "gave up its jobs, since its input had ended"));
    }
  }

  const Stream input_;
  const Stream output_;
  std::mutex send_mutex_;
  FrameWriter writer_;
  std::optional<Host> host_;

  std::atomic<bool> has_news_ = false;
  std::atomic<bool> input_ended_ = false;
  Doorbell news_bell_;
  std::atomic<bool> finished_ = false;
  Doorbell finish_bell_;
  int status_ = success;
};

}  // namespace
}  // namespace detail

int serve(const Registry& registry, Log log) {
  try {
    detail::Stream input = detail::take_standard_input();
    detail::Stream output = detail::take_standard_output();
    if (input.is_terminal() || output.is_terminal()) {
      return detail::report(detail::unusable_input,
                            "speaks to a pool in binary frames, so it needs pipes, not a terminal");
    }
    return detail::Server(std::move(input), std::move(output)).run(registry, std::move(log));
  } catch (const std::exception& error) {
    return detail::report(detail::failed, std::string("could not start: ") + error.what());
  }
}

}  // namespace offstage
