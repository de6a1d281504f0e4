#pragma once

// For Offstage's own programs. No public header may include it, since those need no exceptions.

#include <stdexcept>
#include <utility>

#include "offstage/result.hpp"

namespace offstage::detail {

/// The value, or else the error's message as a `std::runtime_error`.
template <class T>
T or_throw(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(result).value();
}

}  // namespace offstage::detail
