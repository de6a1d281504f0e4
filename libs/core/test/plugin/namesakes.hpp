#pragma once

// Each file that includes this gets types of its own, with the same names as the other files'.

#include <array>
#include <memory>
#include <offstage/offstage.hpp>
#include <vector>

namespace plugin {
namespace {  // NOLINT(misc-anonymous-namespace-in-header): that is its purpose

struct Hidden {};

}  // namespace

/// Handles to one of each such type, and whether `other` holds any of those types.
static bool namesakes(std::vector<offstage::Handle>& own, const offstage::Handle& other = {}) {
  bool holds = false;
  const auto add = [&]<class T>(const T& value) {
    own.emplace_back(std::make_shared<T>(value));
    holds = holds || other.get<T>() != nullptr;
  };
  struct Local {
    struct Inner {};
  };
  add(Hidden());
  add(std::vector<Hidden>());
  add(std::array<Hidden, 1>());
  add(Local::Inner());
  add([] {});
#ifndef __clang__  // It spells this as it would a global class, which a Handle then takes it for.
  add(Local());
#endif
  return holds;
}

static int count_locally(offstage::Context& context) {
  struct Tally {
    int count;
  };
  return ++context.local<Tally>().count;
}

}  // namespace plugin
