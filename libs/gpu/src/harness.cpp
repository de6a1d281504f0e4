#include "offstage/gpu/harness.hpp"

#include <mutex>

#include "device_state.hpp"
#include "jobs.hpp"

namespace offstage::gpu {
namespace detail {

struct HoldState {
  /// Empty once a build has taken it.
  Job<void> released;
  Promise<void> release;
  bool is_released = false;

  explicit HoldState(const Inbox& inbox) : release(inbox, released) {}
  bool is_armed() const { return released && !is_released; }
  void let_go() {
    is_released = true;
    release.settle({});
  }
};

/// The device's warnings. Any thread may add one.
class Warnings {
 public:
  void add(std::string_view line) {
    const std::scoped_lock lock(mutex_);
    lines_.emplace_back(line);
  }
  std::vector<std::string> take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(lines_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<std::string> lines_;
};

struct HarnessState {
  HarnessState(const Device& opened, std::shared_ptr<Warnings> log, const HarnessOptions& options)
      : device(opened), warnings(std::move(log)), output(opened, options.output) {}
  HarnessState(const HarnessState&) = delete;
  ~HarnessState() {
    release_holds();
    device.detail_state().cache.intercept = nullptr;
  }

  Job<Built> hold_if_armed(Job<Built> build);
  void release_holds() {
    for (const auto& hold : std::exchange(holds, {})) hold->let_go();
  }

  Device device;
  std::shared_ptr<Warnings> warnings;
  Output output;
  Texture texture;
  View canvas;
  std::vector<std::shared_ptr<HoldState>> holds;
};

namespace {

Job<Built> held(const Inbox& /*inbox*/, Job<Built> build, Job<void> released) {
  Result<Built> built = co_await build;
  static_cast<void>(co_await released);
  co_return built;
}

/// The one exit of an operation. A mistake is reported several times, over later turns, so it waits
/// for silence and gives the first report.
Job<void> conclude(Device device, std::shared_ptr<Warnings> warnings, Job<void> scope,
                   Job<void> own) {
  constexpr int silent_turns = 3;
  constexpr int most_turns = 50;
  Result<void> outcome;
  const auto note = [&](const Result<void>& result) {
    if (outcome) outcome = result;
  };
  note(co_await scope);
  if (own) note(co_await own);
  // Turns alone could all pass before a browser's GPU process has answered.
  note(co_await device.idle());
  for (int turn = 0, silent = 0; silent < silent_turns && turn < most_turns; ++turn) {
    static_cast<void>(co_await next_turn(device.inbox()));
    const std::vector<std::string> lines = warnings->take();
    silent = lines.empty() ? silent + 1 : 0;
    if (!lines.empty()) note(failure(lines.front()));
  }
  device.detail_state().reports->forget_last_error();
  co_return co_await outcome;
}

void encode_frame(HarnessState& harness, Commands& commands, const std::vector<Draw>& draws) {
  harness.output.render(commands, harness.canvas, [&](Pass& pass) {
    for (const Draw& draw : draws) pass.draw(draw);
  });
}

Job<void> boot_with_no_frames(const Inbox& inbox, Work work, Log log) {
  Boot boot(inbox, {.log = std::move(log)});
  boot.set_frames_possible(false);
  boot.add("for a test", std::move(work));
  static_cast<void>(co_await boot.start());
}

}  // namespace

Job<Built> HarnessState::hold_if_armed(Job<Built> build) {
  if (holds.empty() || !holds.back()->is_armed()) return build;
  return held(device.inbox(), std::move(build), std::move(holds.back()->released));
}

}  // namespace detail

bool Hold::requested() const { return state_ && !state_->released; }

void Hold::release() {
  if (state_) state_->let_go();
}

Job<Harness> Harness::open(const Inbox& inbox, const HarnessOptions& options) {
  const HarnessOptions kept = options;
  const auto warnings = std::make_shared<detail::Warnings>();
  const auto log = [warnings](LogLevel /*level*/, std::string_view line) { warnings->add(line); };
  Job<Device> requested = Device::request(inbox, {.log = log});
  const Result<Device> device = co_await requested;
  if (!device) co_return std::unexpected(device.error());
  warnings->take();  // A software adapter is no error.

  Harness harness(std::make_shared<detail::HarnessState>(*device, warnings, kept));
  detail::HarnessState& state = *harness.state_;
  device->detail_state().cache.intercept =
      std::bind_front(&detail::HarnessState::hold_if_armed, &state);
  Job<void> prepared = harness.run([&] {
    state.texture = make_texture(
        *device, {.label = "canvas",
                  .format = kept.format,
                  .width = kept.width,
                  .height = kept.height,
                  .usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc});
    state.canvas = make_view(*device, state.texture);
    return state.output.warm_up(kept.format).step(0);
  });
  if (const auto outcome = co_await prepared; !outcome) co_return std::unexpected(outcome.error());
  co_return harness;
}

const Inbox& Harness::inbox() const { return device().inbox(); }
const Device& Harness::device() const { return state_->device; }
Output& Harness::output() { return state_->output; }
const View& Harness::canvas() const { return state_->canvas; }

Job<void> Harness::run(const std::function<Job<void>()>& operation) {
  Job<void> own;
  Job<void> scope = device().check([&] {
    try {
      own = operation();
    } catch (...) {
      own = ready_job<void>(inbox(), std::unexpected(offstage::detail::caught_error()));
    }
  });
  return detail::conclude(device(), state_->warnings, std::move(scope), std::move(own));
}

Job<void> Harness::build(const Program& program) {
  return run([&] { return device().pipelines().request(program, output().shape()).built(); });
}

Job<void> Harness::warm(Work work) {
  return run([&] {
    return detail::boot_with_no_frames(inbox(), std::move(work),
                                       device().detail_state().options.log);
  });
}

Job<void> Harness::frame(const std::vector<Draw>& draws) {
  return run([&] {
    Commands commands(device());
    detail::encode_frame(*state_, commands, draws);
    commands.submit();
    return Job<void>();
  });
}

Job<void> Harness::draw(std::vector<Draw> draws) {
  auto encode = [state = state_, draws = std::move(draws)](Commands& commands) {
    detail::encode_frame(*state, commands, draws);
  };
  return run([&] { return submit_when_ready(device(), std::move(encode)); });
}

Job<void> Harness::dispatch(Dispatch dispatch) {
  auto encode = [dispatch = std::move(dispatch)](Commands& to) { to.dispatch(dispatch); };
  return run([&] { return submit_when_ready(device(), std::move(encode)); });
}

Job<Image> Harness::read(const Region& region) {
  Job<Image> image;
  Job<void> ran = run([&] {
    image = read_texture(device(), state_->texture, region);
    return Job<void>();
  });
  return detail::unless_failed(inbox(), std::move(ran), std::move(image));
}

Result<Hold> Harness::hold_next_pipeline() {
  auto& holds = state_->holds;
  if (!holds.empty() && holds.back()->is_armed()) return failure("a hold is armed already");
  return Hold(holds.emplace_back(std::make_shared<detail::HoldState>(inbox())));
}

void Harness::dispose() { state_->release_holds(); }

bool is_blank(const Image& image) {
  const std::vector<float> values = image.rgba32f().value();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i % 4 != 3 && values[i] != 0) return false;
  }
  return true;
}

}  // namespace offstage::gpu
