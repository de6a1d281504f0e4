#include "conformance/suite.hpp"
#include "support/model.hpp"

namespace test {
namespace {

TEST_P(EveryPort, SettlesEachJobExactlyOnceUnderAnyMix) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    const int workers = 1 + static_cast<int>(seed % 3);
    Findings findings;
    {
      Model model(make_pool({.workers = workers, .send_ahead = seed < 6 ? 0 : 3}), seed, findings);
      for (int i = 0; i < 1500; ++i) model.act();
      model.finish(seed % 2 == 0);
    }
    EXPECT_THAT(findings.faults, IsEmpty());
    EXPECT_EQ(findings.callbacks_held, 0);
  }
}

}  // namespace
}  // namespace test
