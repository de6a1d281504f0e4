#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>

#include "made_files.hpp"
#include "offstage/detail/or_throw.hpp"
#include "offstage/elevation/open.hpp"
#include "offstage/elevation/tasks.hpp"
#include "support/files.hpp"

namespace test {

using namespace offstage;
using namespace offstage::elevation;
using testing::HasSubstr;
using universe::LatLon;
using universe::Layer;
using universe::LayerSamples;

inline constexpr JobOptions in_time{.deadline = std::chrono::seconds(60)};

struct Ground {
  float metres = 0;
  float weight = 0;
  float rise = 0;
  bool inland = false;
};

template <class T>
T value_of(Job<T> job) {
  return offstage::detail::or_throw(job.get());
}

/// At the nearest vertex, which at level 18 is within half a metre.
inline Ground ground_at(const Layer& layer, LatLon place, int level = 18) {
  const auto [region, s, t] = locate(direction(place), level);
  const LayerSamples samples = value_of(layer.sample({.region = region, .border = 0}, in_time));
  if (samples.weight.empty()) return {};
  const std::size_t at = std::lround(t * 64) * 65 + std::lround(s * 64);
  return {samples.metres[at], samples.weight[at], samples.rise[at], samples.inland[at] != 0};
}

/// A folder for the test's files, and readers on a thread.
class Reading : public testing::Test {
 protected:
  OpenedLayer opened(const std::string& source, const Options& options = {}) {
    return value_of(open(readers, source, options));
  }
  OpenedLayer layer_of(const MadeFile& file, const Options& options = {}) {
    return opened(write(folder / ("made" + std::to_string(++files)), file), options);
  }
  Error refusal_of(const std::string& source, const Options& options = {}) {
    return open(readers, source, options).get().error_or(Error{.message = "it opened"});
  }

  const TemporaryFolder temporary{"offstage [höhe] "};
  const std::filesystem::path folder = temporary.path;
  int files = 0;
  Pool readers{threads(tasks()), {.workers = 1, .log = nullptr}};
};

/// The middle of a pixel of a MadeFile that lies where it does by default.
inline LatLon pixel(double x, double y) { return {45.1 - (y + 0.5) / 1000, 10 + (x + 0.5) / 1000}; }

inline auto level_at(double metres) {
  return [metres](auto... /*place*/) { return metres; };
}

}  // namespace test
