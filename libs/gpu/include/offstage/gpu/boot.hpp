#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "offstage/clock.hpp"
#include "offstage/inbox.hpp"
#include "offstage/job.hpp"
#include "offstage/log.hpp"

namespace offstage::gpu {
namespace detail {

struct BootState;

}  // namespace detail

/// Work in units. `step` begins one, and should be brief. The unit is done when its job settles,
/// or at once if that is empty.
struct Work {
  std::size_t units = 0;
  std::function<Job<void>(std::size_t unit)> step{};
};

/// What the application shows in front of its first frames.
struct Cover {
  enum class Phase : std::uint8_t { booting, revealing, done };

  Phase phase = Phase::booting;
  /// Of the oldest producer that is still at work, or else of the last that was.
  std::string label{};
  /// Units, across all producers. Neither ever falls.
  std::size_t done = 0;
  std::size_t total = 0;

  /// "materials 12/40"
  std::string text() const;
  bool operator==(const Cover&) const = default;
};

struct BootOptions {
  /// Runs during `pump`, after the cover has changed.
  std::function<void(const Cover&)> on_change{};
  /// How long a ticket may hold boot up, counted only while frames are possible.
  Milliseconds ticket_limit = std::chrono::seconds(8);
  /// How long `revealing` lasts, while the cover fades.
  Milliseconds fade{0};
  Clock clock = steady_milliseconds;
  /// May be null.
  Log log = log_warnings;
};

/// The place in the census of a producer that frames drive. Dropping it finishes it. After boot it
/// does nothing.
class Ticket {
 public:
  Ticket() = default;
  Ticket(Ticket&&) noexcept = default;
  Ticket& operator=(Ticket&& other) noexcept;
  ~Ticket() { finish(); }

  /// Declares that many more units.
  void expect(std::size_t units);
  void done(std::size_t units = 1);
  /// Credits whatever is left.
  void finish();

 private:
  friend class Boot;
  std::weak_ptr<detail::BootState> boot_;
  std::size_t producer_ = 0;
};

/// Runs start-up work between frames, counts it, and says when the cover may lift. It needs no
/// frame, timer or device, so it outlives a renderer that is rebuilt. Destroying it stops the work.
class Boot {
 public:
  explicit Boot(const Inbox& inbox, BootOptions options = {});
  Boot(Boot&&) noexcept = default;
  Boot& operator=(Boot&&) noexcept = default;

  /// During boot one step begins on each turn, a failure is logged and counts as done, and a label
  /// that is already there changes nothing. After boot one step begins on each frame, uncounted.
  void add(std::string label, Work work);

  /// `drain` does what a frame would do for this producer. While no frames are possible it is
  /// called on every turn. After `ticket_limit` with no progress it rests, until there is some.
  [[nodiscard]] Ticket ticket(const std::string& label, std::function<void()> drain = {});

  /// Call this once the first producers have been added. The job settles when the cover is `done`.
  Job<void> start();

  /// Call this after each frame.
  void frame_presented();
  /// False for a hidden tab, a minimised window, or no window at all. At first it is true.
  void set_frames_possible(bool possible);

  const Cover& cover() const;

 private:
  std::shared_ptr<detail::BootState> state_;
};

}  // namespace offstage::gpu
