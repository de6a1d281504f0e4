#pragma once

#include <cstdint>

#include "offstage/universe/detail/sketch.hpp"

// Each thread keeps the sketches of the last few surfaces that it sampled.
namespace offstage::universe {

/// The sketch of a valid surface, until this thread's next call here. A wet body's has the graph
/// that is `given`, which fails if it does not fit, or else one that it builds or remembers.
Result<const Sketch*> sketch_of(const SurfaceParameters& surface,
                                const Shared<Drainage>& given = {});

/// Spares this thread from building the graph.
void remember_drainage(const SurfaceParameters& surface, const Shared<Drainage>& drainage);

/// How many graphs this thread has built.
std::uint64_t graphs_built_here();

}  // namespace offstage::universe
