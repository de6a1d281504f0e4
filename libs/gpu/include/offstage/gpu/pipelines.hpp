#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "offstage/gpu/program.hpp"
#include "offstage/job.hpp"

namespace offstage::gpu {
namespace detail {

class PipelineCache;
struct PipelineEntry;

}  // namespace detail

enum class PipelineState : std::uint8_t { pending, ready, failed };

/// An entry of the cache. Its state changes during `pump`, and never in mid-frame.
class Pipeline {
 public:
  explicit Pipeline(std::shared_ptr<detail::PipelineEntry> entry) : entry_(std::move(entry)) {}

  PipelineState state() const;
  /// Succeeds when it is ready, or fails with the compiler's message.
  Job<void> built() const;

  bool operator==(const Pipeline&) const = default;

 private:
  std::shared_ptr<detail::PipelineEntry> entry_;
};

struct PipelineStats {
  /// Of the entries that the cache holds now.
  std::size_t pending = 0;
  std::size_t ready = 0;
  std::size_t failed = 0;
  /// Pipelines that the device has been asked to make.
  std::uint64_t builds = 0;
  /// Those of them that were made on the owning thread.
  std::uint64_t builds_in_frame = 0;
  /// Draws and dispatches that the gate has left out.
  std::uint64_t skipped = 0;
};

/// A device's one cache of render and compute pipelines.
class Pipelines {
 public:
  explicit Pipelines(detail::PipelineCache& cache) : cache_(&cache) {}
  Pipelines(const Pipelines&) = delete;
  Pipelines& operator=(const Pipelines&) = delete;

  /// Starts a build unless there is an entry. One that has failed is logged once, and not tried
  /// again. A compute program has no use for `shape`.
  Pipeline request(const Program& program, const PassShape& shape = {});

  PipelineStats stats() const;

  /// The pipelines that draws and dispatches have asked for, in that order, for `warm_up` to build
  /// on the next start. The bytes hold the shaders, and serve both targets.
  std::vector<std::byte> used() const;

  /// Forgets the entries that are not pending, and that no `Pipeline` refers to.
  void trim();

 private:
  detail::PipelineCache* cache_;
};

}  // namespace offstage::gpu
