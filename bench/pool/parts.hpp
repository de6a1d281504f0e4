#pragma once

#include "figures.hpp"

namespace bench {

/// Throughput, submit, round trip and cancel, beside the peers.
void race(Figures& figures);

/// What the pool costs when idle, fed once a frame, or very full.
void footprint(Figures& figures);

}  // namespace bench
