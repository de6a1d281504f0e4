#include <cstdio>
#include <exception>
#include <filesystem>

#include "parts.hpp"

int main(int argc, char** argv) try {
  using namespace bench;
  Figures figures(argc, argv);
  // First, so that the renderer has a new device, as the raw loops have. See docs/gpu.md#limits.
  measure_frames(figures);
  measure_compiles(figures);
  measure_switches(figures);
  measure_arrays(figures);
  // A GPU host that was given a gathered folder has no npm package to measure.
  if (std::filesystem::exists(NPM_PACKAGE)) figures.add_from_script(BROWSER_SCRIPT, "in Chromium");
  figures.print();
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench_render: %s\n", error.what());
  return 1;
}
