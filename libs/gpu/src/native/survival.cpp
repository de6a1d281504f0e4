// Calls that wgpu ends with an abort if the driver fails. They run on their caller's thread, so
// that they cost nothing more until one does abort. That thread then has others make its releases.

#include <mutex>
#include <utility>
#include <vector>

#include "aborts.hpp"
#include "offstage/gpu/device.hpp"

namespace offstage::gpu {
namespace detail {
namespace {

thread_local bool has_aborted = false;

class PutOffReleases {
 public:
  static PutOffReleases& all() {
    static auto* const releases = new PutOffReleases;  // A device may itself be a static.
    return *releases;
  }

  /// Gives how many there are.
  std::size_t add(void (*release)(void*), void* raw) {
    const std::scoped_lock lock(mutex_);
    waiting_.emplace_back(release, raw);
    return waiting_.size();
  }

  /// Makes them in order, and waits for that.
  void make() {
    constexpr std::size_t stack_bytes = std::size_t{2} << 20U;
    std::unique_lock lock(mutex_);
    const auto batch = std::exchange(waiting_, {});
    lock.unlock();
    for (auto next = batch.begin(); next != batch.end();) {
      const Ending ending = run_on_new_thread(stack_bytes, [&] {
        while (next != batch.end()) {
          const auto [release, raw] = *next++;
          release(raw);
        }
      });
      if (ending == Ending::no_thread) return;
    }
  }

 private:
  std::mutex mutex_;
  std::vector<std::pair<void (*)(void*), void*>> waiting_;
};

}  // namespace

bool has_aborted_on_this_thread() { return has_aborted; }

void release_guarded(void (*release)(void*), void* raw, bool is_urgent) noexcept {
  constexpr std::size_t longest_batch = 256;
  if (!has_aborted) {
    has_aborted = !run_catching_abort([release, raw] { release(raw); });
  } else if (PutOffReleases::all().add(release, raw) >= longest_batch || is_urgent) {
    PutOffReleases::all().make();
  }
}

}  // namespace detail

bool survives(const std::function<void()>& calls) {
  if (detail::has_aborted) detail::PutOffReleases::all().make();
  if (detail::run_catching_abort(calls)) return true;
  detail::has_aborted = true;
  return false;
}

}  // namespace offstage::gpu
