#include "wire/fault.hpp"

#include <algorithm>
#include <exception>
#include <numeric>
#include <utility>
#include <vector>

#include "wire/limits.hpp"

namespace offstage::detail {
namespace {

constexpr std::size_t longest_quote = 64;
constexpr std::size_t longest_path = 200;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);  // NOLINT(modernize-use-ranges): g++ 12 lacks ranges::iota
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

bool Fault::raise(std::string problem) {
  problem_ = std::move(problem);
  return false;
}

bool Fault::inside(const std::string& step) {
  if (path_.size() > longest_path) path_ = "...";
  path_.insert(0, step);
  return false;
}

bool Fault::in_field(std::string_view name) { return inside("." + std::string(name)); }
bool Fault::in_item(std::size_t index) { return inside("[" + std::to_string(index) + "]"); }

bool Fault::too_deep() {
  return raise("nested more than " + std::to_string(max_nesting) + " levels deep");
}

bool Fault::too_large() {
  return raise("larger than a payload's limit of " + std::to_string(max_payload_bytes) + " bytes");
}

bool Fault::too_many_attachments() {
  return raise("more than " + std::to_string(max_attachments) + " buffers in one message");
}

bool Fault::too_sparse() {
  return raise("takes more than " + std::to_string(max_expansion) +
               " times its encoded size in memory");
}

bool Fault::exception() {
  try {
    throw;
  } catch (const std::exception& thrown) {
    return raise(thrown.what());
  } catch (...) {
    return raise("a conversion threw an exception");
  }
}

std::unexpected<Error> Fault::error() const {
  if (path_.empty()) return failure(ErrorCode::bad_payload, problem_);
  return failure(ErrorCode::bad_payload, path_.substr(path_[0] == '.' ? 1 : 0) + ": " + problem_);
}

bool expands_too_far(std::uint64_t item_bytes, std::size_t payload_bytes) {
  return item_bytes > free_expansion_bytes + std::uint64_t{max_expansion} * payload_bytes;
}

std::string quoted(std::string_view text) {
  std::size_t length = std::min(text.size(), longest_quote);
  // Cut between UTF-8 characters, not inside one.
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
  std::string quote = "\"";
  for (const char letter : text.substr(0, length)) {
    quote += static_cast<unsigned char>(letter) < ' ' ? '?' : letter;
  }
  return quote + (length < text.size() ? "...\"" : "\"");
}

std::string unknown_name(std::string_view what, std::string_view name,
                         std::span<const std::string_view> valid) {
  std::string message = "unknown " + std::string(what) + " " + quoted(name);
  if (valid.empty()) return message + "; there are none";
  const auto nearest = std::ranges::min_element(valid, {}, [&](std::string_view candidate) {
    return edit_distance(name.substr(0, longest_quote), candidate);
  });
  return message + "; the nearest is " + quoted(*nearest);
}

}  // namespace offstage::detail
