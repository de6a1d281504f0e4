// Runs a target without libFuzzer, on its seeds cut at every length.

#include "target.hpp"

int main() {
  for (const fuzz::Bytes& seed : fuzz::seeds()) {
    fuzz::require(fuzz::check(seed), "a seed is accepted");
    for (std::size_t length = 0; length < seed.size(); ++length) fuzz::check({seed.data(), length});
  }
}
