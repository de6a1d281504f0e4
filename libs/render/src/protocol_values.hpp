#pragma once

// JavaScript's conversions, for the members of a message.

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "offstage/render/reports.hpp"
#include "offstage/render/rows.hpp"

namespace offstage::render::detail {

using Json = nlohmann::json;

/// ToUint32.
std::uint32_t to_u32(const Json& value);
bool is_truthy(const Json& value);

/// None unless it is an array of well-formed entries, or of strings.
std::optional<std::vector<RowsSpec>> specs_in(const Json& batch);
std::optional<std::vector<std::string>> strings_in(const Json& list);

Json json_of(const Profile& profile);
Json json_of(const Counters& counters);

}  // namespace offstage::render::detail
