#pragma once

// Reads a script's JSON. Whatever does not fit throws `Unusable`, which says what `what` must be.

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <vector>

#include "offstage/detail/text.hpp"

namespace offstage::cli::script {

using Json = nlohmann::json;
using Unusable = std::invalid_argument;

inline constexpr std::size_t max_script_bytes = std::size_t{16} << 20U;

/// Stops soon after `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit);
Json parse(const std::string& text);

/// A value for a message: on one line, and cut short if it is long.
std::string excerpt(const Json& value);

const Json& expect(bool holds, const Json& value, std::string_view what, std::string_view kind);
std::uint32_t whole(const Json& value, std::string_view what, std::uint32_t least = 0,
                    std::uint32_t most = ~0U);
std::string text(const Json& value, std::string_view what);
const Json& list(const Json& value, std::string_view what);
std::vector<std::string> texts(const Json& value, std::string_view what);

/// An object, and the names that have been asked of it.
class Members {
 public:
  Members(const Json& value, std::string_view what)
      : object_(expect(value.is_object(), value, what, "an object")) {}

  /// Null if there is none.
  const Json* find(std::string_view name) {
    known_.push_back(name);
    const auto found = object_.find(name);
    return found == object_.end() ? nullptr : &*found;
  }

  const Json& operator[](std::string_view name) {
    if (const Json* value = find(name)) return *value;
    throw Unusable(std::format("\"{}\" is missing{}", name, slips_for(name)));
  }

  /// Names each member that may be a misspelling of it.
  std::string slips_for(std::string_view name) const {
    std::string hints;
    for (const auto& member : object_.items()) hints += detail::slip_hint(member.key(), name);
    return hints;
  }

  void warn_of_others(const std::string& step, std::vector<std::string>& warnings) const {
    for (const auto& member : object_.items()) {
      if (std::ranges::contains(known_, member.key())) continue;
      warnings.push_back(step + ": ignoring " +
                         detail::unknown_name("member", member.key(), known_));
    }
  }

 private:
  const Json& object_;
  std::vector<std::string_view> known_;
};

}  // namespace offstage::cli::script
