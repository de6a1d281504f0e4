#pragma once

#include <string>
#include <string_view>

#include "offstage/detail/type.hpp"
#include "offstage/result.hpp"

/// The JSON column of the table in docs/wire.md. Every failure is a `bad_payload`.
namespace offstage::json {

/// Fills in the value-initialised `value`, by the rules and with the errors of the codec.
Result<void> read(const detail::Type& type, std::string_view text, void* value);

/// Fails unless `text` is one JSON value.
Result<void> check(std::string_view text);

/// One line, with no newline. The value is left as it is.
Result<std::string> write(const detail::Type& type, const void* value);

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string quote(std::string_view text);

}  // namespace offstage::json
