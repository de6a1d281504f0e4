#pragma once

#include <stdexcept>
#include <utility>

#include "figures.hpp"
#include "offstage/result.hpp"

namespace bench {

void measure_compiles(Figures& figures);
void measure_switches(Figures& figures);
void measure_frames(Figures& figures);

inline void expect(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

template <class T>
T need(offstage::Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return *std::move(result);
}

double milliseconds_of(auto&& work) {
  const auto start = Clock::now();
  work();
  return 1000 * seconds_since(start);
}

}  // namespace bench
