// A 60 Hz loop meets one new material on each frame, in three ways: built in the frame, gated, and
// warmed behind a cover.

#include <wgpu.h>

#include <algorithm>
#include <cstdio>
#include <offstage/detail/or_throw.hpp>
#include <random>
#include <stdexcept>

#include "figures.hpp"
#include "materials.hpp"
#include "offstage/gpu.hpp"

namespace {

using namespace offstage;
using namespace offstage::gpu;

constexpr int materials = 200;
constexpr Milliseconds period(1000.0 / 60);
using offstage::detail::or_throw;

constexpr WGPUTextureFormat canvas_format = WGPUTextureFormat_RGBA8Unorm;

/// In milliseconds.
struct FrameTimes {
  /// Every pump since the frame before, then encoding and submitting.
  std::vector<double> thread;
  /// The same, and then the wait until the GPU has finished the frame.
  std::vector<double> whole;
};

class Loop {
 public:
  Loop(int builders, bool is_small)
      : device_(or_throw(wait(inbox_, Device::request(inbox_, {.builders = builders})))) {
    // A software adapter would spend its time on the pixels.
    const std::uint32_t scale = is_small || device_.adapter().software() ? 20 : 100;
    constexpr std::uint64_t usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc;
    picture_ = make_texture(
        device_,
        {.format = canvas_format, .width = 16 * scale, .height = 9 * scale, .usage = usage});
    canvas_ = make_view(device_, picture_);
    output_.install_tone_curve();
  }

  const Device& device() const { return device_; }
  const Output& output() const { return output_; }
  const View& canvas() const { return canvas_; }
  Image picture() const { return or_throw(wait(inbox_, read_texture(device_, picture_))); }

  /// Pumps until the frame is due, and draws it. True if the gate left nothing out.
  bool frame(std::span<const Draw> draws, FrameTimes& times) {
    double busy = 0;
    while (steady_milliseconds() < due_) {
      if (!inbox_.wait(Milliseconds(due_ - steady_milliseconds()))) break;
      const double woken = steady_milliseconds();
      inbox_.pump();
      busy += steady_milliseconds() - woken;
    }
    const double start = steady_milliseconds();
    due_ = start + period.count();
    inbox_.pump();
    bool is_whole = true;
    Commands commands(device_);
    output_.render(commands, canvas_, [&](Pass& pass) {
      for (const Draw& draw : draws) is_whole &= pass.draw(draw);
    });
    commands.submit();
    times.thread.push_back(busy + steady_milliseconds() - start);
    wgpuDevicePoll(device_.raw(), true, nullptr);
    times.whole.push_back(busy + steady_milliseconds() - start);
    if (device_.unchecked_errors() != 0 || device_.pipelines().stats().failed != 0) {
      throw std::runtime_error("a frame or a pipeline failed");
    }
    return is_whole;
  }

 private:
  Inbox inbox_;
  Device device_;
  Output output_{device_};
  Texture picture_;
  View canvas_;
  double due_ = 0;
};

struct Way {
  std::string key;
  std::string name;
  int builders;
  bool warms = false;
  /// On a GPU too, few enough pixels that their cost does not hide that of the pipelines.
  bool is_small = false;
};

void add_frames(bench::Figures& figures, const std::string& key, const std::string& which,
                const FrameTimes& times) {
  figures.add(key + "WorstMs", std::ranges::max(times.whole), which + ": the worst frame");
  figures.add(key + "P99Ms", bench::quantile(times.whole, 0.99), which + ": the p99 frame");
  figures.add(key + "P50Ms", bench::median(times.whole), which + ": the median frame");
  figures.add(key + "WorstThreadMs", std::ranges::max(times.thread),
              which + ": the worst frame, less the wait for the GPU");
}

void measure(bench::Figures& figures, const Way& way) {
  Loop loop(way.builders, way.is_small);
  const Device& device = loop.device();
  if (way.is_small && device.adapter().software()) return;
  const std::vector<Draw> draws = bench::make_materials(device, materials, std::random_device()());

  const auto start = bench::Clock::now();
  Boot boot(device.inbox());
  boot.add("output", loop.output().warm_up(canvas_format));
  if (way.warms) boot.add("materials", warm_up(device, draws, loop.output().shape()));
  // The first frame makes the scene's targets, whichever the way.
  FrameTimes first;
  loop.frame({}, first);
  FrameTimes booting;
  for (boot.start(); boot.cover().phase != Cover::Phase::done; boot.frame_presented()) {
    loop.frame({}, booting);
  }
  const double boot_seconds = bench::seconds_since(start);

  const PipelineStats before = device.pipelines().stats();
  FrameTimes playing;
  for (std::size_t count = 1; count < draws.size(); ++count) {
    loop.frame(std::span(draws).first(count), playing);
  }
  while (!loop.frame(draws, playing)) {
  }
  const PipelineStats after = device.pipelines().stats();

  add_frames(figures, way.key, way.name, playing);
  figures.add(way.key + "BootSeconds", boot_seconds, way.name + ": until the cover lifts");
  figures.add(way.key + "AllShownSeconds", bench::seconds_since(start),
              way.name + ": until a frame has every material");
  figures.add(way.key + "BuildsInFrame", static_cast<double>(after.builds_in_frame),
              way.name + ": pipelines built on the frame thread, the post pass's too");
  figures.add(way.key + "SkippedDraws", static_cast<double>(after.skipped - before.skipped),
              way.name + ": draws that the gate left out");
  if (bench::materials_shown(loop.picture()) != materials) {
    throw std::runtime_error(way.name + ": the last frame lacks a material");
  }
  if (!way.warms) return;

  add_frames(figures, "cover", "behind the cover, while warming", booting);
  FrameTimes steady;
  while (steady.whole.size() < materials) loop.frame(draws, steady);
  add_frames(figures, "steady", "with nothing new", steady);
  figures.add("size",
              std::to_string(loop.canvas().width) + 'x' + std::to_string(loop.canvas().height),
              "of the canvas, with 4 samples");
  figures.add("adapter", device.adapter().name, "");
}

}  // namespace

int main(int argc, char** argv) try {
  bench::Figures figures(argc, argv);
  figures.add("pipelines", double{materials}, "each with a shader of its own");
  measure(figures, {"inFrame", "built in the frame", 0});
  measure(figures, {"gated", "gated", DeviceOptions().builders});
  measure(figures, {"warmed", "warmed", DeviceOptions().builders, true});
  measure(figures, {"gatedSmall", "gated, at 320x180", DeviceOptions().builders, false, true});
  figures.print();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
