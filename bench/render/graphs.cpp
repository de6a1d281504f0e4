// Compiling a graph and switching to it, as a client waits for them.

#include "parts.hpp"
#include "scene.hpp"

namespace bench {

using namespace offstage::render;

void measure_compiles(Figures& figures) {
  Renderer renderer({.log = {}});
  or_throw(renderer.pause().get());
  const auto compile = [&](std::string text) {
    const double took = milliseconds_of([&] { or_throw(renderer.compile(std::move(text)).get()); });
    or_throw(renderer.delete_graph("scene").get());
    return took;
  };
  const std::string small = to_text(scene_graph(1000, Geometry::own_arrays));
  const std::string large = to_text(scene_graph(10'000, Geometry::own_arrays));
  std::vector<double> of_small;
  std::vector<double> of_large;
  for (int round = 0; round < 15; ++round) {
    of_large.push_back(compile(large));
    compile(small);  // So that the small one finds the caches and the heap at their best.
    of_small.push_back(compile(small));
  }
  figures.add("planGrowth", median(of_large) / median(of_small) / 10,
              "time per pass for 10,000 passes over that for 1,000");
  figures.add("compile1000Ms", median(of_small), "from text to a stored plan");
  figures.add("compile10000Ms", median(of_large), "");
  figures.add("graphText10000MiB", static_cast<double>(large.size()) / (1 << 20), "");
}

void measure_switches(Figures& figures) {
  constexpr std::uint32_t meshes = 1000;
  Graph smaller = scene_graph(meshes + 1, Geometry::own_arrays);
  const Graph larger = smaller;
  smaller.passes[meshes / 2 + 1].after = smaller.passes[meshes / 2].after;
  smaller.passes.erase(smaller.passes.begin() + meshes / 2);

  std::vector<double> firsts;
  std::vector<double> seconds;
  std::uint64_t rebuilt = 0;
  for (int round = 0; round < 7; ++round) {
    Renderer renderer({.size = canvas, .log = {}});
    renderer.pause();
    create_arrays(renderer, meshes + 1, Geometry::own_arrays);
    const auto switch_to = [&](const Graph& graph) {
      or_throw(renderer.compile(graph).get());
      const double took = milliseconds_of([&] { or_throw(renderer.switch_to(graph.id).get()); });
      expect(or_throw(renderer.draw_frame().get()), "a frame failed");
      return took;
    };
    firsts.push_back(switch_to(smaller));
    seconds.push_back(switch_to(larger));
    rebuilt += or_throw(renderer.counters().get()).pipelines - materials;
  }
  figures.add("reswitchVsFirst", median(seconds) / median(firsts),
              "1,000 meshes with two buffers each and 16 materials, and then one mesh more");
  figures.add("firstSwitchMs", median(firsts), "");
  figures.add("reswitchMs", median(seconds), "");
  figures.add("pipelinesRebuilt", static_cast<double>(rebuilt), "");
}

}  // namespace bench
