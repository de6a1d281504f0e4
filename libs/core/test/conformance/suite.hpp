#pragma once

// One suite for every port. A test program instantiates it with the ports that it can make.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <climits>

#include "support/desk.hpp"
#include "support/helpers.hpp"
#include "support/tasks.hpp"

namespace offstage {

inline void PrintTo(const Error& error, std::ostream* out) {
  *out << to_string(error.code) << ": " << error.message;
}

template <class T>
void PrintTo(const Result<T>& result, std::ostream* out) {
  if (!result) return PrintTo(result.error(), out);
  if constexpr (!std::is_void_v<T>) *out << testing::PrintToString(*result);
}

}  // namespace offstage

namespace test {

using namespace offstage;
using testing::AllOf;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

struct PortUnderTest {
  const char* name;
  /// Workers that serve `tasks()`.
  Workers (*make)();
  /// A worker that serves `desk()`.
  Workers (*make_service)();
};

inline void PrintTo(const PortUnderTest& port, std::ostream* out) { *out << port.name; }

inline std::string port_name(const testing::TestParamInfo<PortUnderTest>& info) {
  return info.param.name;
}

class EveryPort : public testing::TestWithParam<PortUnderTest> {
 protected:
  /// Its log goes to `book`.
  Pool make_pool(PoolOptions options = {.workers = 1}) {
    options.log = book.log();
    return Pool(GetParam().make(), std::move(options));
  }

  Service<Desk> make_service(ServiceOptions options = {}) {
    options.log = book.log();
    return Service<Desk>(GetParam().make_service(), std::move(options));
  }

  /// Keeps one worker busy until the job is cancelled. It gives way to nothing.
  static Job<Empty> occupy(Pool& pool) {
    return started(pool, pool.submit<Hold>({}, {.priority = INT_MAX}));
  }

  LogBook book;
  FakeClock time;
  Outcomes outcomes;
};

/// Ports whose workers run while the owner does something else.
class EveryConcurrentPort : public EveryPort {};

}  // namespace test
