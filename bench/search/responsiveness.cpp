#include <sys/resource.h>

#include <algorithm>
#include <thread>

#include "offstage/offstage.hpp"
#include "offstage/search/service.hpp"
#include "parts.hpp"

namespace bench {

using namespace offstage::search;

void measure_cancels(const Inputs& inputs, Figures& figures) {
  offstage::Service<Searcher<Azul>> service{offstage::threads(offstage::service<Searcher<Azul>>())};
  service.submit<Init>({inputs.model}).get().value();
  Random random(1);
  std::vector<double> waits;
  for (std::size_t round = 0; round < 500; ++round) {
    const Azul::Setup& setup = inputs.positions[round % inputs.positions.size()];
    auto job = service.submit<Analyze<Azul>>({setup, {.budgetS = 60}});
    std::this_thread::sleep_for(std::chrono::microseconds(random.below(80'000)));
    const auto began = Clock::now();
    service.interrupt();
    job.get().value();
    waits.push_back(seconds_since(began) * 1000);
  }
  figures.add("cancelP50Ms", median(waits), "from the interrupt to the result");
  figures.add("cancelP99Ms", quantile(waits, 0.99), "of 500");
}

void measure_memory(const Inputs& inputs, Figures& figures) {
  // Both trees are filled: the coach's is the slower by far, and has the runtime beside it.
  detail::Session session;
  detail::Listener quiet;
  session.use_builtin(detail::rules_of<BlindAzul>);
  detail::finish(session.coach({inputs.model}, quiet)).value();
  const auto position =
      detail::Position::from_setup(*session.rules(), &inputs.positions[0]).value();
  detail::finish(session.analyze(position, {.maxSims = 600'000}, quiet)).value();

  auto search = offstage::detail::StepAccess::release(
      session.search(position, {.maxSims = 10'000'000}, quiet));
  double longest = 0;
  for (bool is_over = false; !is_over;) {
    const auto began = Clock::now();
    is_over = search.advance();
    longest = std::max(longest, seconds_since(began) * 1000);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  figures.add("peakMiB", static_cast<double>(usage.ru_maxrss) / 1024,
              "the whole process, with two full trees and a net");
  figures.add("longestStepMs", longest, "of 10M simulations, with their pruning");
}

}  // namespace bench
