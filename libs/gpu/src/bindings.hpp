#pragma once

#include <map>
#include <memory>
#include <vector>

#include "device_state.hpp"

namespace offstage::gpu::detail {

struct BindingsState {
  std::vector<Binding> list;
  /// A weak pointer keeps the address of its entry from being used again.
  std::map<std::weak_ptr<PipelineEntry>, std::vector<BindGroup>, std::owner_less<>> groups{};
};

/// The bind groups for a pipeline that is ready, by index. Null after reporting a mistake.
const std::vector<BindGroup>* groups_for(const DeviceState& device, PipelineEntry& pipeline,
                                         const Bindings& bindings);

/// Whether there is a buffer, and the slice is a part of it that is not empty.
inline bool is_inside(const Slice& slice) {
  if (!slice.buffer) return false;
  if (slice.offset == 0 && slice.size == 0) return true;
  const std::uint64_t end = wgpuBufferGetSize(slice.buffer);
  return slice.offset < end && slice.size <= end - slice.offset;
}

inline std::uint64_t size_of(const Slice& slice) {
  return slice.size != 0 ? slice.size : WGPU_WHOLE_SIZE;
}

}  // namespace offstage::gpu::detail
