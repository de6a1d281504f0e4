#pragma once

#include <cstdint>
#include <vector>

#include "offstage/gpu/commands.hpp"

namespace offstage::render::detail {

bool can_generate_mips(const gpu::TextureOptions& texture);

const gpu::Program& mip_program();

/// Fills one level from the one above it.
struct MipStep {
  gpu::Target target;
  gpu::Draw draw;

  void encode(gpu::Commands& commands, gpu::Timestamps timestamps = {}) const {
    commands.render(target, [&](gpu::Pass& pass) { pass.draw(draw); }, timestamps);
  }
};

/// In order, for one layer.
std::vector<MipStep> mip_steps(const gpu::Device& device, const gpu::Texture& texture,
                               std::uint32_t layer);

}  // namespace offstage::render::detail
