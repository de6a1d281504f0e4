#pragma once

#include <cstdint>
#include <offstage/render.hpp>

namespace crowd {

/// Sleeps for a second, and gives the number of times that the renderer ticked meanwhile.
std::uint64_t block_for_a_second(offstage::render::Renderer& renderer);

/// Prints the times of that many frames, first as fast as they come and then one at a time. It
/// blocks, leaves the renderer paused, and takes the profiler's callback for itself.
void print_frame_times(offstage::render::Renderer& renderer, int frames);

}  // namespace crowd
