#pragma once

#include <cstdint>
#include <vector>

#include "offstage/render/graph.hpp"
#include "offstage/render/rows.hpp"

namespace offstage::planet::detail {

std::vector<render::RowsSpec> scene_arrays(std::uint32_t slots);

/// Nothing in it depends on the body, so a retarget builds no pipeline.
render::Graph scene_graph(std::uint32_t slots, bool multisample);

}  // namespace offstage::planet::detail
