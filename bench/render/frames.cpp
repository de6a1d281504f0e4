// Frames of 10,000 draws: the renderer's own loop, in turns with a hand-written one.

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <ctime>
#include <optional>
#include <thread>

#include "parts.hpp"
#include "raw_loop.hpp"

namespace bench {
namespace {

using namespace offstage::render;
using namespace std::chrono_literals;

constexpr std::uint32_t draws_in_frame = 10'000;

double cpu_milliseconds(clockid_t clock) {
  timespec time{};
  expect(clock_gettime(clock, &time) == 0, "a thread's clock cannot be read");
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

/// Milliseconds a frame, for each round.
struct Rounds {
  std::vector<double> cpu;
  std::vector<double> wall;

  /// `run` gives how many frames it drew.
  void add(clockid_t clock, auto&& run) {
    const double before = cpu_milliseconds(clock);
    double frames = 0;
    const double took = milliseconds_of([&] { frames = static_cast<double>(run()); });
    cpu.push_back((cpu_milliseconds(clock) - before) / frames);
    wall.push_back(took / frames);
  }
};

class Worker {
 public:
  Worker() {
    renderer.pause();
    transforms_ = create_arrays(renderer, draws_in_frame, Geometry::shared_arrays);
    or_throw(renderer.show(scene_graph(draws_in_frame, Geometry::shared_arrays)).get());
  }

  /// Of the render thread.
  clockid_t clock() const { return clock_; }

  /// Plays, and ends with the GPU idle. Each frame uploads all the transforms, published anew or
  /// not.
  std::uint64_t run(int frames, bool publishing) {
    const std::uint64_t before = or_throw(renderer.counters().get()).frames;
    const float last = renderer.signals().frame_count + static_cast<float>(frames - 1);
    renderer.play();
    for (float seen = 0; seen < last; std::this_thread::sleep_for(publishing ? 100us : 2ms)) {
      const float now = renderer.signals().frame_count;
      if (std::exchange(seen, now) == now || !publishing) continue;
      transforms_.write<Matrix>();
      renderer.publish();
    }
    renderer.pause();
    or_throw(renderer.draw_frame().get());
    return or_throw(renderer.counters().get()).frames - before;
  }

 private:
  void note_thread() {
    clockid_t clock{};
    if (std::this_thread::get_id() != owner_ &&
        pthread_getcpuclockid(pthread_self(), &clock) == 0) {
      clock_ = clock;
    }
  }

  std::thread::id owner_ = std::this_thread::get_id();
  std::atomic<clockid_t> clock_ = CLOCK_MONOTONIC;
  Rows transforms_;

 public:
  Renderer renderer{
      {.size = canvas, .refresh_rate = 0, .wake = [this] { note_thread(); }, .log = {}}};
};

void measure_single_frames(Renderer& renderer, int count, Figures& figures) {
  std::vector<double> times(count);
  for (double& time : times) time = milliseconds_of([&] { or_throw(renderer.draw_frame().get()); });
  figures.add("frameLatencyP50Ms", median(times),
              "one frame, from the request until the GPU is done");
  figures.add("frameLatencyP99Ms", quantile(times, 0.99), "");

  std::optional<Profile> profile;
  renderer.on_profile([&](Profile sample) { profile = std::move(sample); });
  if (!or_throw(renderer.set_profiler(true).get())) return;
  for (; !profile; renderer.pump()) or_throw(renderer.draw_frame().get());
  figures.add("gpuFrameMs", profile->milliseconds, "by the profiler");
}

}  // namespace

void measure_frames(Figures& figures) {
  using enum RawLoop::Style;
  Worker worker;
  std::array raws{RawLoop(draws_in_frame, direct), RawLoop(draws_in_frame, bundled),
                  RawLoop(draws_in_frame, automatic_layouts)};
  const DeviceInfo device = or_throw(worker.renderer.ready().get());
  const int frames = device.software ? 16 : 200;
  worker.run(2, false);
  const Picture picture = or_throw(worker.renderer.read_picture().get());
  for (RawLoop& raw : raws) {
    raw.run(2);
    expect(raw.picture() == picture.data, "the loops drew different pictures");
  }
  expect(std::ranges::count(picture.data, 0) < std::ssize(picture.data) * 3 / 4,
         "nothing was drawn");
  expect(worker.clock() != CLOCK_MONOTONIC, "the render thread was not seen");

  Rounds ours;
  Rounds published;
  std::array<Rounds, 3> theirs;
  for (int round = 0; round < 7; ++round) {
    ours.add(worker.clock(), [&] { return worker.run(frames, false); });
    published.add(worker.clock(), [&] { return worker.run(frames, true); });
    for (std::size_t i = 0; i < raws.size(); ++i) {
      theirs[i].add(CLOCK_THREAD_CPUTIME_ID, [&] {
        raws[i].run(frames);
        return frames;
      });
    }
  }
  const Rounds& best = *std::ranges::min_element(theirs, {}, [](auto& r) { return median(r.cpu); });
  figures.add("adapter", device.adapter, "");
  figures.add("frameVsRaw", median(ours.cpu) / median(best.cpu),
              "the render thread's CPU time for a frame of 10,000 draws, over the best raw loop's");
  figures.add("frameCpuMs", median(ours.cpu), "");
  figures.add("publishedFrameCpuMs", median(published.cpu),
              "with all 640 kB of rows published anew");
  figures.add("rawDirectCpuMs", median(theirs[0].cpu), "a call for each draw");
  figures.add("rawBundledCpuMs", median(theirs[1].cpu), "one render bundle");
  figures.add("rawAutomaticLayoutsCpuMs", median(theirs[2].cpu),
              "one bundle, with a graph's layouts");
  figures.add("frameMs", median(ours.wall), "from one frame to the next, with no cap");
  figures.add("rawFrameMs", median(best.wall), "");
  measure_single_frames(worker.renderer, 2 * frames, figures);
}

}  // namespace bench
