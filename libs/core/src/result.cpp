#include "offstage/result.hpp"

#include <algorithm>
#include <array>

#include "error_code.hpp"

namespace offstage {
namespace {

constexpr auto code_names = std::to_array<std::string_view>(
    {"canceled", "version_mismatch", "unknown_task", "bad_payload", "task_failed", "worker_died",
     "timed_out", "queue_full", "unavailable", "terminated"});

}  // namespace

std::string_view to_string(ErrorCode code) { return code_names.at(static_cast<std::size_t>(code)); }

ErrorCode detail::error_code_named(std::string_view name) {
  const auto index = std::ranges::find(code_names, name) - code_names.begin();
  return index < std::ssize(code_names) ? static_cast<ErrorCode>(index) : ErrorCode::task_failed;
}

}  // namespace offstage
