#include <future>

#include "offstage/search/detail/session.hpp"
#include "parts.hpp"

namespace bench {
namespace {

using namespace offstage::search;
using namespace offstage::search::detail;

/// Searches with a fresh tree and cache each time, and sums their work.
class Meter {
 public:
  Meter(const Rules& rules, Init init) {
    finish(session_.init(rules, std::move(init), quiet_)).value();
  }

  void search(const Azul::Setup& setup, const Limits& limits) {
    session_.reset(1);
    const Position position = Position::from_setup(*session_.rules(), &setup).value();
    const auto began = Clock::now();
    const Work work = finish(session_.search(position, limits, quiet_)).value().work;
    seconds_ += seconds_since(began);
    open_sims_ += static_cast<double>(work.sims - work.provenSims);
    proven_sims_ += static_cast<double>(work.provenSims);
    evals_ += static_cast<double>(work.evals);
  }

  double sims_rate() const { return open_sims_ / seconds_; }
  double proven_rate() const { return proven_sims_ / seconds_; }
  double evals_rate() const { return evals_ / seconds_; }

 private:
  Listener quiet_;
  Session session_;
  double seconds_ = 0;
  double open_sims_ = 0;
  double proven_sims_ = 0;
  double evals_ = 0;
};

}  // namespace

void measure_speed(const Inputs& inputs, Figures& figures) {
  const auto raw = raw_net(inputs);
  const auto second_raw = raw_net(inputs);
  Meter one(rules_of<Azul>, {inputs.model});
  Meter two(rules_of<Azul>, {inputs.model, {}, {.threads = 2}});
  Meter shipped_one(rules_of<Azul>, {"shipped"});
  Meter shipped_two(rules_of<Azul>, {"shipped", {}, {.threads = 2}});
  Meter reference(rules_of<Azul>, {inputs.model, {}, {.preset = Preset::reference}});
  Meter blind(rules_of<BlindAzul>, {});
  double raw_rate = 0;
  double raw_pair_rate = 0;
  const auto positions = static_cast<double>(inputs.positions.size());
  for (const Azul::Setup& setup : inputs.positions) {
    raw_rate += raw(0.2) / positions;
    auto beside = std::async(std::launch::async, second_raw, 0.2);
    raw_pair_rate += raw(0.2) / positions;
    raw_pair_rate += beside.get() / positions;
    one.search(setup, {.budgetS = 0.5});
    two.search(setup, {.budgetS = 0.5});
    shipped_one.search(setup, {.budgetS = 0.2});
    shipped_two.search(setup, {.budgetS = 0.2});
    reference.search(setup, {.budgetS = 0.2});
    blind.search(setup, {.maxSims = 200'000});
  }
  figures.add("rawEvalsPerSecond", raw_rate, "ONNX Runtime alone, at its best batch size");
  figures.add("simsPerSecond", one.sims_rate(), "one thread, but for those in proven nodes");
  figures.add("provenSimsPerSecond", one.proven_rate(), "those");
  figures.add("evalsPerSecond", one.evals_rate(), "what the cache did not answer");
  figures.add("evalsVsRawEvals", one.evals_rate() / raw_rate, "like for like; higher is better");
  figures.add("simsPerEval", one.sims_rate() / one.evals_rate(), "what the cache adds");
  figures.add("referenceSimsPerSecond", reference.sims_rate(), "the preset reference");
  figures.add("twoThreadSpeedup", two.sims_rate() / one.sims_rate(), "in simulations");
  figures.add("twoThreadEvalsSpeedup", two.evals_rate() / one.evals_rate(), "in evaluations");
  figures.add("rawTwoThreadSpeedup", raw_pair_rate / raw_rate, "two bare nets at once, over one");
  figures.add("shippedTwoThreadSpeedup", shipped_two.sims_rate() / shipped_one.sims_rate(),
              "in simulations, with the shipped integer net");
  figures.add("treeOnlySimsPerSecond", blind.sims_rate(), "a constant evaluator");
  figures.add("treeOnlyProvenSimsPerSecond", blind.proven_rate(), "left out of that");
}

}  // namespace bench
