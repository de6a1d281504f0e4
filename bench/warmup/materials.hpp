#pragma once

#include <cstdint>
#include <vector>

#include "offstage/gpu/draw.hpp"
#include "offstage/gpu/readback.hpp"

namespace bench {

/// A grid of lit, textured quads, each with a shader of its own. `salt` goes into the code of both
/// stages, so that no driver can have seen it before.
std::vector<offstage::gpu::Draw> make_materials(const offstage::gpu::Device& device, int count,
                                                std::uint32_t salt);

/// How many places of that grid are lit.
int materials_shown(const offstage::gpu::Image& picture);

}  // namespace bench
