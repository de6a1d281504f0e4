#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "offstage/detail/expected.hpp"

namespace offstage {

/// Why a job gave no value. The list may grow, so give every switch over it a default.
enum class ErrorCode : std::uint8_t {
  canceled,
  version_mismatch,
  unknown_task,
  bad_payload,
  task_failed,
  worker_died,
  timed_out,
  queue_full,
  unavailable,
  terminated,
};

/// The code as it is spelt above, on the wire and in JSON.
std::string_view to_string(ErrorCode code);

struct Error {
  ErrorCode code = ErrorCode::task_failed;
  /// For people. Its wording may change: branch on `code` or `detail`.
  std::string message{};
  /// For programs, and defined by the task that failed. Empty when there is none.
  std::string detail{};

  bool operator==(const Error&) const = default;
};

/// `std::expected` in C++23. In C++20 it is `tl::expected`.
template <class T>
using Result = detail::expected<T, Error>;

/// Converts to a failed `Result` of any type: `return offstage::Unexpected(other.error());`
using Unexpected = detail::unexpected<Error>;

/// The same from its parts: `return offstage::failure("radius is negative");`
inline Unexpected failure(ErrorCode code, std::string message, std::string detail = {}) {
  return Unexpected(Error{code, std::move(message), std::move(detail)});
}

inline Unexpected failure(std::string message, std::string detail = {}) {
  return failure(ErrorCode::task_failed, std::move(message), std::move(detail));
}

}  // namespace offstage
