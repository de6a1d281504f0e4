#pragma once

#include <string>
#include <string_view>

#include "graph/plan.hpp"
#include "offstage/gpu/names.hpp"
#include "refusal.hpp"

namespace offstage::render::detail {

/// The code for what WebGPU refuses, or would.
inline constexpr std::string_view invalid = "GRAPH_VALIDATION";

/// Checks one declaration. A fault is thrown as an Error that names it.
struct Checker {
  const Plan& plan;
  Item item;

  [[noreturn]] void fail(std::string_view code, const std::string& why) const {
    throw plan.blame(item, code, why).error();
  }

  [[noreturn]] void unknown(std::string_view code, std::string_view what,
                            std::string_view name) const {
    fail(code, "there is no " + std::string(what) + " " + quote(name));
  }

  template <gpu::Named Enum>
  Enum named(std::string_view code, std::string_view what, std::string_view name) const {
    if (const auto value = gpu::named<Enum>(name)) return *value;
    unknown(code, what, name);
  }
};

}  // namespace offstage::render::detail
