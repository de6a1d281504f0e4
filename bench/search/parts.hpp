#pragma once

#include <functional>
#include <string>
#include <vector>

#include "figures.hpp"
#include "offstage/games/azul.hpp"

namespace bench {

using offstage::games::Azul;

struct Inputs {
  std::string model;
  std::vector<Azul::Setup> positions;
};

/// Azul with an evaluator that costs nothing: even priors, and a value of 0.
struct BlindAzul : Azul {
  static void evaluate(const State& /*state*/, offstage::search::Guess& /*guess*/) {}
};

/// Runs ONNX Runtime alone, on one thread and at its best batch size, for so many seconds. Gives
/// evaluations a second.
std::function<double(double seconds)> raw_net(const Inputs& inputs);

void measure_speed(const Inputs& inputs, Figures& figures);
void measure_cancels(const Inputs& inputs, Figures& figures);
/// Call it first, since it reads the process's peak.
void measure_memory(const Inputs& inputs, Figures& figures);

}  // namespace bench
