#include "offstage/detail/wire/fault.hpp"

#include <exception>
#include <utility>

#include "offstage/detail/wire/limits.hpp"

namespace offstage::detail {
namespace {

constexpr std::size_t longest_path = 200;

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

Unexpected Fault::error() const {
  if (path_.empty()) return failure(ErrorCode::bad_payload, problem_);
  return failure(ErrorCode::bad_payload, path_.substr(path_[0] == '.' ? 1 : 0) + ": " + problem_);
}

bool expands_too_far(std::uint64_t item_bytes, std::size_t payload_bytes) {
  return item_bytes > free_expansion_bytes + std::uint64_t{max_expansion} * payload_bytes;
}

}  // namespace offstage::detail
