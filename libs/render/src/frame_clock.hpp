#pragma once

#include <cstdint>

#include "rows/memory.hpp"

namespace offstage::render::detail {

/// Decides which animation frames are ticks, and writes their signals. Times are in milliseconds.
class FrameClock {
 public:
  static constexpr std::uint32_t max_fps = 1000;

  FrameClock(const Memory& memory, double now) : memory_(memory), previous_(now) {}

  bool is_running() const { return playing_ && visible_; }
  std::uint32_t fps() const { return fps_; }
  std::uint32_t ticks() const { return ticks_; }

  void set_fps(std::uint32_t fps) { fps_ = fps; }
  void set_playing(bool playing, double now) {
    playing_ = playing;
    previous_ = now;
  }
  void set_visible(bool visible, double now) {
    if (visible != visible_) previous_ = now;
    visible_ = visible;
  }

  /// A cap accepts a tick a tenth early, so that jitter does not make it miss a refresh.
  double earliest() const { return previous_ + (fps_ == 0 ? 0 : 900.0 / fps_); }
  bool is_due(double now) const { return is_running() && now >= earliest(); }

  /// While it is stopped, no time passes.
  void tick(double now) {
    const double delta = is_running() ? (now - previous_) / 1000 : 0;
    previous_ = now;
    elapsed_ += delta;
    memory_.signal(Lane::delta_time) = static_cast<float>(delta);
    memory_.signal(Lane::elapsed_time) = static_cast<float>(elapsed_);
    memory_.signal(Lane::target_fps) = static_cast<float>(fps_);
    memory_.signal(Lane::frame_count) = static_cast<float>(++ticks_);
  }

 private:
  const Memory& memory_;
  double previous_;
  double elapsed_ = 0;
  std::uint32_t ticks_ = 0;
  std::uint32_t fps_ = 0;
  bool playing_ = true;
  bool visible_ = true;
};

}  // namespace offstage::render::detail
