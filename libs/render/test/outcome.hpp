#pragma once

#include <string>

#include "offstage/result.hpp"

namespace test {

/// "ok", or the protocol's code.
template <class T>
std::string code_of(const offstage::Result<T>& result) {
  return result ? "ok" : result.error().detail;
}

template <class T>
std::string message_of(const offstage::Result<T>& result) {
  return result ? "ok" : result.error().message;
}

}  // namespace test
