#pragma once

#include <memory>

#include "refusal.hpp"
#include "stage/loadout.hpp"

namespace offstage::render::detail {

/// Encodes a frame and drops it, for WebGPU to find its mistakes. That also records the bundles.
void rehearse(const gpu::Device& device, StepList& steps, const gpu::View& canvas, RowStore& rows);

/// Finds the first resource or pass of a loadout that WebGPU refuses, by bisection, and fails with
/// its name; or else with `fault`, which is what WebGPU said of the whole.
Job<void> diagnose(gpu::Device device, std::shared_ptr<Loadout> loadout, gpu::View canvas,
                   RowStore& rows, Error fault);

}  // namespace offstage::render::detail
