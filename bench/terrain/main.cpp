// The time to make one default tile of a prepared body, on one thread.

#include <hwy/targets.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "figures.hpp"
#include "offstage/universe/detail/sketch.hpp"
#include "offstage/universe/heightfield.hpp"

namespace {

using namespace offstage::universe;

constexpr int rounds = 21;
constexpr int tiles_per_round = 6;

struct Trial {
  std::string key;
  std::string meaning;
  SurfaceParameters surface;
  int level;
  std::int64_t target;
  std::vector<double> milliseconds{};
};

/// One tile on each face, at places that change with the round.
void run_round(Trial& trial, int round) {
  hwy::SetSupportedTargetsForTest(trial.target);
  // The thread may have forgotten this body, and its rivers, since the last round.
  ground_elevation(trial.surface, {1, 0, 0}).value();
  const auto start = bench::Clock::now();
  for (int face = 0; face < tiles_per_round; ++face) {
    const Vec3 place = direction({.face = face}, (round + 0.5) / rounds, (face + 0.5) / 6);
    generate_heightfield(trial.surface, {locate(place, trial.level).region}).value();
  }
  trial.milliseconds.push_back(bench::seconds_since(start) * 1e3 / tiles_per_round);
}

SurfaceParameters mapped_surface(const Seed& seed) {
  ElevationMap map{2160, 1080, offstage::Buffer<std::uint16_t>(std::size_t{2160} * 1080)};
  std::uint32_t count = 0;
  for (std::uint16_t& sample : map.samples) sample = (++count * 0x9e3779b9U) >> 16;
  return make_earthlike_surface(seed, offstage::Shared(std::move(map)), {-6000, 4000}).value();
}

}  // namespace

int main(int argc, char** argv) {
  bench::Figures figures(argc, argv);
  const Seed seed = seed_from_text("benchmark");
  const SurfaceParameters moon = make_surface(seed, BodyKind::moon);
  const std::int64_t best = kernel_target();

  std::vector<Trial> trials{
      {"tileMs", "a level-12 tile of the cratered moon", moon, 12, best},
      {"tileMsLevel2", "the moon at level 2, with most rungs hashed", moon, 2, best},
      {"tileMsLevel18", "the moon at level 18, with every rung gathered", moon, 18, best},
      {"tileMsRocky", "a rocky body at level 12", make_surface(seed, BodyKind::rocky), 12, best},
      {"tileMsOcean", "an ocean body at level 12", make_surface(seed, BodyKind::ocean), 12, best},
      {"tileMsIce", "an icy body at level 12", make_surface(seed, BodyKind::ice), 12, best},
      {"tileMsMap", "a 2160 by 1080 elevation map at level 4", mapped_surface(seed), 4, best}};
  // Best first, so the scalar target comes last.
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const std::string name = hwy::TargetName(target);
    trials.push_back({"tileMs" + name, "tileMs on Highway's " + name, moon, 12, target});
  }
  for (int round = 0; round < rounds; ++round) {
    for (Trial& trial : trials) run_round(trial, round);
  }

  const std::vector<double>& scalar = trials.back().milliseconds;
  const auto speedup = [&](const Trial& trial) {
    std::vector<double> ratios(rounds);
    for (int k = 0; k < rounds; ++k) ratios[k] = scalar[k] / trial.milliseconds[k];
    return bench::median(std::move(ratios));
  };
  figures.add("target", hwy::TargetName(best), "the instruction set chosen at run time");
  figures.add("simdVsScalar", speedup(trials.front()), "times as fast as the scalar target");
  for (const Trial& trial : trials) {
    figures.add(trial.key, bench::median(trial.milliseconds), trial.meaning);
    const std::string name = hwy::TargetName(trial.target);
    if (trial.key.ends_with(name) && &trial != &trials.back()) {
      figures.add("simdVsScalar" + name, speedup(trial), "simdVsScalar on Highway's " + name);
    }
  }
  figures.print();
}
