#include "measure.hpp"

#include <algorithm>
#include <cstdio>
#include <memory>
#include <thread>
#include <vector>

#include "scene.hpp"

namespace crowd {
namespace {

using namespace std::chrono_literals;
using offstage::steady_milliseconds;

double percentile(std::vector<double> values, std::size_t percent) {
  std::ranges::sort(values);
  return values[(values.size() * percent + 99) / 100 - 1];
}

void print_passes(const std::vector<render::Profile>& profiles) {
  if (profiles.empty()) return;
  const auto median = [&](const auto& figure) {
    std::vector<double> values(profiles.size());
    std::ranges::transform(profiles, values.begin(), figure);
    return percentile(values, 50);
  };
  std::printf("on the GPU: %.3f ms a frame (medians of %zu samples)\n",
              median(&render::Profile::milliseconds), profiles.size());
  for (std::size_t i = 0; i < profiles[0].passes.size(); ++i) {
    std::printf("  %8.3f ms  %s\n",
                median([i](const auto& profile) { return profile.passes[i].milliseconds; }),
                profiles[0].passes[i].name.c_str());
  }
}

void print_running(render::Renderer& renderer, int frames) {
  const auto profiles = std::make_shared<std::vector<render::Profile>>();
  renderer.on_profile([=](render::Profile profile) { profiles->push_back(std::move(profile)); });
  const render::Counters before = wait_for(renderer.counters());
  const double start = steady_milliseconds();
  for (const float first = renderer.signals().frame_count;
       renderer.signals().frame_count - first < static_cast<float>(frames); renderer.pump()) {
    renderer.inbox().wait(5ms);
  }
  const render::Counters after = wait_for(renderer.counters());
  const auto drawn = static_cast<double>(after.frames - before.frames);
  std::printf("running: %.3f ms a frame, %.3f ms of it on the render thread (%.0f frames)\n",
              (steady_milliseconds() - start) / drawn,
              (after.frame_milliseconds - before.frame_milliseconds) / drawn, drawn);
  print_passes(*profiles);
}

void print_single(render::Renderer& renderer, int frames) {
  renderer.pause();
  renderer.set_profiler(false);
  wait_for(renderer.draw_frame());
  std::vector<double> times(frames);
  for (double& time : times) {
    const double start = steady_milliseconds();
    wait_for(renderer.draw_frame());
    time = steady_milliseconds() - start;
  }
  std::printf("one at a time, from the request to the GPU's end: p50 %.3f, p99 %.3f, max %.3f ms\n",
              percentile(times, 50), percentile(times, 99), percentile(times, 100));
}

}  // namespace

std::uint64_t block_for_a_second(render::Renderer& renderer) {
  // Reading the signals is no request, so nothing but the sleep lies between the two.
  const float before = renderer.signals().frame_count;
  std::this_thread::sleep_for(1s);
  return static_cast<std::uint64_t>(renderer.signals().frame_count - before);
}

void print_frame_times(render::Renderer& renderer, int frames) {
  print_running(renderer, frames);
  print_single(renderer, frames);
}

}  // namespace crowd
