#pragma once

// For tests: link offstage::gpu_harness.

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "offstage/gpu.hpp"

namespace offstage::gpu {
namespace detail {

struct HarnessState;
struct HoldState;

}  // namespace detail

/// Keeps one pipeline pending. Dropping it releases it.
class Hold {
 public:
  Hold(Hold&&) noexcept = default;
  Hold& operator=(Hold&&) = delete;
  ~Hold() { release(); }

  /// True once a build has been caught.
  bool requested() const;
  /// Lets that build complete, or disarms a hold that nothing has used.
  void release();

 private:
  friend class Harness;
  explicit Hold(std::shared_ptr<detail::HoldState> state) : state_(std::move(state)) {}
  std::shared_ptr<detail::HoldState> state_;
};

struct HarnessOptions {
  std::uint32_t width = 64;
  std::uint32_t height = 64;
  /// Of the texture that stands for the canvas.
  WGPUTextureFormat format = WGPUTextureFormat_RGBA8Unorm;
  OutputOptions output{};
};

/// A real device and production's output, with no window and no frame loop. Each operation fails
/// with the first error that it causes, however late that is reported, and leaves none for the
/// next. Take them one at a time, with `co_await`, or natively with `wait`.
class Harness {
 public:
  static Job<Harness> open(const Inbox& inbox, const HarnessOptions& options = {});

  const Inbox& inbox() const;
  const Device& device() const;
  Output& output();
  const View& canvas() const;

  /// Any operation, which is called now. It fails if it throws, if its job does, if WebGPU refuses
  /// its calls, or if the device logs a warning meanwhile. The job may be empty.
  Job<void> run(const std::function<Job<void>()>& operation);

  /// For the scene pass, if it is a render program.
  Job<void> build(const Program& program);
  /// Does all the work, as a boot with no frames would.
  Job<void> warm(Work work);
  /// One frame through the gate, so what is not ready is left out. The post pass is always ready.
  Job<void> frame(const std::vector<Draw>& draws);
  /// One frame, once all its pipelines are ready.
  Job<void> draw(std::vector<Draw> draws);
  Job<void> dispatch(Dispatch dispatch);
  /// From the canvas.
  Job<Image> read(const Region& region = {});

  /// Fails if a hold is armed already.
  Result<Hold> hold_next_pipeline();
  /// Releases every hold. The destructor does so too.
  void dispose();

 private:
  explicit Harness(std::shared_ptr<detail::HarnessState> state) : state_(std::move(state)) {}
  std::shared_ptr<detail::HarnessState> state_;
};

/// Whether every pixel is black. Alpha is ignored, since it clears to opaque.
bool is_blank(const Image& image);

}  // namespace offstage::gpu
