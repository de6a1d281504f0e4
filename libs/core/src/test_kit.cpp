#include "offstage/test_kit.hpp"

#include <random>

#include "port/inline_port.hpp"

namespace offstage::test_kit {

Workers shuffled(Registry registry, std::uint64_t seed) {
  return detail::inline_workers(std::move(registry), [seed](int index) {
    // The standard fixes what these two give, unlike its distributions.
    std::seed_seq seeds{seed & 0xffffffffU, seed >> 32U, static_cast<std::uint64_t>(index)};
    return [random = std::mt19937(seeds)]() mutable { return random() % 4 != 0; };
  });
}

}  // namespace offstage::test_kit
