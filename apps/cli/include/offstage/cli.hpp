#pragma once

#include "offstage/registry.hpp"

namespace offstage::cli {

/// Gives a program the commands `tasks` and `run` for its own registry, and returns its exit
/// status. Call it before anything uses the standard streams.
///
///     int main(int argc, char** argv) {
///       return offstage::cli::main(argc, argv, offstage::registry<Blur>());
///     }
int main(int argc, const char* const* argv, const Registry& registry);

}  // namespace offstage::cli
