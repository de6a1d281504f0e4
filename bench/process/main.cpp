// One worker process beside Node's pools on empty jobs, and beside a bare pipe on large buffers.

#include <algorithm>
#include <array>
#include <format>
#include <offstage/offstage.hpp>
#include <offstage/process.hpp>
#include <stdexcept>

#include "figures.hpp"
#include "peers.hpp"

namespace bench {
namespace {

using Bytes = offstage::Buffer<std::uint8_t>;

constexpr int rounds = 7;
/// From Linux's default to the most that it allows by default.
constexpr std::array<std::size_t, 3> pipe_sizes{64U << 10U, 256U << 10U, 1U << 20U};

template <class T>
struct Echo {
  static constexpr std::string_view name = std::same_as<T, Bytes> ? "bench.buffer" : "bench.number";
  static constexpr int version = 1;
  using Request = T;
  using Response = T;
  static T run(T request, offstage::Context& /*context*/) { return request; }
};

bool is_sound(int number) { return number == 1; }
bool is_sound(const Bytes& bytes) { return bytes.size() == buffer_bytes && bytes.end()[-1] == 1; }

/// Keeps copies of a value going to one worker and back.
template <class T>
class Circuit {
 public:
  explicit Circuit(offstage::PoolOptions options = {.workers = 1})
      : pool_(offstage::processes(), std::move(options)) {}

  double laps_per_second(const T& value, int in_flight) {
    run(value, in_flight, round_seconds / 5);
    return run(value, in_flight, round_seconds);
  }

 private:
  double run(const T& value, int in_flight, double seconds) {
    laps_ = 0;
    const auto start = Clock::now();
    stop_at_ =
        start + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
    for (int i = 0; i < in_flight; ++i) send(T(value));
    pool_.drain();
    return laps_ / seconds_since(start);
  }

  void send(T value) {
    pool_.submit<Echo<T>>(std::move(value)).then([this](offstage::Result<T> result) {
      if (!result || !is_sound(*result)) throw std::runtime_error("a job gave a wrong answer");
      ++laps_;
      if (Clock::now() < stop_at_) send(*std::move(result));
    });
  }

  offstage::Pool pool_;
  Clock::time_point stop_at_;
  int laps_ = 0;
};

/// Not the defaults, so no headline figure comes from these.
offstage::PoolOptions sending_ahead() { return {.workers = 1, .send_ahead = jobs_in_flight - 1}; }

std::vector<std::string> with_each_concurrency(std::initializer_list<const char*> settings) {
  std::vector<std::string> all;
  for (const char* setting : settings) {
    for (const int tasks : {1, 16, jobs_in_flight}) {
      all.push_back(std::format("concurrentTasksPerWorker={} {}", tasks, setting));
    }
  }
  return all;
}

void race_empty_jobs(Figures& figures) {
  const NodePeer piscina("piscina", with_each_concurrency({"recordTiming=false atomics=sync",
                                                           "recordTiming=false atomics=async",
                                                           "recordTiming=false atomics=disabled"}));
  const NodePeer tinypool("tinypool", with_each_concurrency({"useAtomics=true", "useAtomics=false",
                                                             "runtime=child_process"}));
  const NodePeer plain_piscina("piscina", {""});
  std::vector<double> ours;
  std::vector<double> sent_ahead;
  std::vector<double> piscinas;
  std::vector<double> plain_piscinas;
  std::vector<double> tinypools;
  for (int round = 0; round < rounds; ++round) {
    ours.push_back(Circuit<int>().laps_per_second(1, jobs_in_flight));
    piscinas.push_back(piscina.jobs_per_second());
    sent_ahead.push_back(Circuit<int>(sending_ahead()).laps_per_second(1, jobs_in_flight));
    plain_piscinas.push_back(plain_piscina.jobs_per_second());
    tinypools.push_back(tinypool.jobs_per_second());
  }
  figures.add("throughputVsPiscina", median(ours) / median(piscinas), "empty jobs, 128 in flight");
  figures.add("throughputVsPiscinaDefaults", median(ours) / median(plain_piscinas), "  the same");
  figures.add("throughputVsTinypool", median(ours) / median(tinypools), "  the same");
  figures.add("sendAheadVsPiscina", median(sent_ahead) / median(piscinas), "  with send_ahead 127");
  figures.add("throughputPerS", median(ours), "  Offstage, at its defaults");
  figures.add("throughputPerSSendAhead", median(sent_ahead), "  Offstage, with send_ahead 127");
  figures.add("throughputPerSPiscina", median(piscinas), "  Piscina, at its best");
  figures.add("throughputPerSPiscinaDefaults", median(plain_piscinas), "  Piscina, as it comes");
  figures.add("throughputPerSTinypool", median(tinypools), "  Tinypool, at its best");
  figures.add("piscinaSettings", piscina.settings(), "  the fastest tried");
  figures.add("tinypoolSettings", tinypool.settings(), "  the fastest tried");
}

void race_buffers(Figures& figures) {
  const Bytes buffer(std::vector<std::uint8_t>(buffer_bytes, 1));
  std::vector<double> ours;
  std::vector<double> sent_ahead;
  std::array<std::vector<double>, pipe_sizes.size()> pipes;
  for (int round = 0; round < rounds; ++round) {
    ours.push_back(Circuit<Bytes>().laps_per_second(buffer, buffers_in_flight));
    sent_ahead.push_back(
        Circuit<Bytes>(sending_ahead()).laps_per_second(buffer, buffers_in_flight));
    for (std::size_t i = 0; i < pipes.size(); ++i) {
      pipes.at(i).push_back(bare_pipe_buffers_per_second(pipe_sizes.at(i)));
    }
  }
  const auto* const best = std::ranges::max_element(pipes, {}, median);
  figures.add("bufferVsPipe", median(ours) / median(*best), "1 MiB there and back, 4 in flight");
  figures.add("buffersPerS", median(ours), "  Offstage, at its defaults");
  figures.add("buffersPerSSendAhead", median(sent_ahead), "  Offstage, with send_ahead 127");
  figures.add("buffersPerSPipe", median(*best), "  a bare pipe each way");
  figures.add("pipeKiB", static_cast<double>(pipe_sizes.at(best - pipes.data()) >> 10U),
              "  its fastest size");
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  offstage::serve_if_worker(offstage::registry<bench::Echo<int>, bench::Echo<bench::Bytes>>());
  bench::Figures figures(argc, argv);
  bench::race_empty_jobs(figures);
  bench::race_buffers(figures);
  figures.print();
}
