#include <cstdio>
#include <exception>
#include <filesystem>

#include "parts.hpp"

int main(int argc, char** argv) try {
  using namespace bench;
  Figures figures(argc, argv);
  measure_compiles(figures);
  measure_switches(figures);
  measure_frames(figures);
  // A folder that was gathered for a GPU host has no browser part.
  if (std::filesystem::exists(BROWSER_SCRIPT))
    figures.add_from_script(BROWSER_SCRIPT, "in Chromium");
  figures.print();
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench_render: %s\n", error.what());
  return 1;
}
