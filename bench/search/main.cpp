#include <cstdio>
#include <exception>

#include "offstage/search/detail/match.hpp"
#include "parts.hpp"
#include "shared_data.hpp"

namespace bench {
namespace {

using namespace offstage::search;

void measure_strength(const Inputs& inputs, Figures& figures) {
  constexpr int pairs = 400;
  const Limits limits{.maxEvals = 400};
  detail::Match match{
      .game = std::string(Azul::name), .a = {.limits = limits}, .b = {.limits = limits}};
  match.a.init.modelUrl = match.b.init.modelUrl = inputs.model;
  match.b.init.settings.preset = Preset::reference;
  offstage::Pool pool{offstage::threads(offstage::registry<detail::PlayMatchGame<Azul>>()),
                      {.workers = offstage::available_cores()}};
  const detail::Standing standing = detail::play_match<Azul>(pool, match, 2 * pairs).value();

  const auto evals = [](const detail::Effort& effort) {
    return static_cast<double>(effort.evals) / static_cast<double>(effort.moves);
  };
  figures.add("scoreVsReference", standing.score.value,
              "400 pairs, at most 400 evaluations a move");
  figures.add("scoreVsReferenceLow", standing.score.low, "its 95% interval");
  figures.add("scoreVsReferenceHigh", standing.score.high, "");
  figures.add("eloVsReference", standing.elo.value, "");
  figures.add("evalsPerMove", evals(standing.a), "as they were used");
  figures.add("referenceEvalsPerMove", evals(standing.b), "");
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) try {
  using namespace bench;
  Figures figures(argc, argv);
  Inputs inputs{shared_data_path("azul/nets/charcoal/model.onnx").string()};
  for (const auto& line : read_json_lines(shared_data_path("azul/bench_positions.jsonl"))) {
    inputs.positions.push_back(line.at("setup").get<Azul::Setup>());
  }
  measure_memory(inputs, figures);
  measure_speed(inputs, figures);
  measure_cancels(inputs, figures);
  figures.add_from_script(BROWSER_SCRIPT, "in Chromium");
  measure_strength(inputs, figures);
  figures.print();
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench_search: %s\n", error.what());
  return 1;
}
