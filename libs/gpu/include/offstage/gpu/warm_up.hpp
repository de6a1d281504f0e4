#pragma once

// Work for `Boot::add`. Each takes a copy of what it needs now, the shape included, and touches no
// target of yours.

#include <cstddef>
#include <span>
#include <vector>

#include "offstage/gpu/boot.hpp"
#include "offstage/gpu/draw.hpp"

namespace offstage::gpu {

/// A unit for each draw, visible or not. It builds the pipeline and the bind groups, and draws once
/// to no pixel, since some drivers finish compiling only then.
Work warm_up(const Device& device, std::vector<Draw> draws, const PassShape& shape);

/// The same, with a dispatch of no workgroups.
Work warm_up(const Device& device, std::vector<Dispatch> dispatches);

/// Only builds, for what has no buffers or textures yet.
Work warm_up(const Device& device, std::vector<Program> programs, const PassShape& shape = {});

/// Builds what `Pipelines::used` listed. Fails as `bad_payload` if the bytes are no such list.
Result<Work> warm_up(const Device& device, std::span<const std::byte> list);

}  // namespace offstage::gpu
