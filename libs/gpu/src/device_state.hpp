#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "offstage/gpu/commands.hpp"
#include "pipeline_cache.hpp"

namespace offstage::gpu::detail {

/// Keeps a device's Reports open for as long as it lives.
using OpenReports = std::shared_ptr<Reports>;

struct DeviceState : std::enable_shared_from_this<DeviceState> {
  DeviceState(const Inbox& to, FoundAdapter adapter, RawDevice raw, OpenReports open,
              DeviceOptions with);

  /// Reports a mistake that must not reach WebGPU, and gives an empty T.
  template <class T = void>
  T refuse(std::string message) const {
    reports->error(std::move(message));
    return T();
  }

  void note_unsubmitted_commands() {
    backend.kind_of_spare = {found.info.name, options.features, options.default_limits};
  }

  Inbox inbox;
  /// Its features are those that are enabled.
  DeviceOptions options;
  OpenReports reports;
  FoundAdapter found;
  RawDevice device;
  Queue queue;
  Backend backend;
  WGPULimits limits;
  PipelineCache cache;
  Pipelines pipelines{cache};
  /// Targets of one pixel, for rehearsals.
  std::vector<Target> scratch;
  /// What wgpu says of a rehearsal that has no mistake but the one made on purpose.
  std::string spoiled;
  Scope watch;
};

}  // namespace offstage::gpu::detail
