#pragma once

#include <string_view>

namespace offstage::search::detail {

/// Such as "budget_s", "maxSim" or "model". Short names, and other words such as "match" for
/// "batch", are too easily near by chance.
bool misspells(std::string_view given, std::string_view name);

}  // namespace offstage::search::detail
