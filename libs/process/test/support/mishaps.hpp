#pragma once

// Tasks that make sense only in a process of their own.

#include "support/tasks.hpp"

namespace test {

struct ProcessId {
  static constexpr std::string_view name = "test.processId";
  static constexpr int version = 1;
  using Request = Empty;
  using Response = int;
  static int run(Empty request, Context& context);
};

/// Prints in every usual way, and gives the number of bytes that it could read from standard input.
struct Print {
  static constexpr std::string_view name = "test.print";
  static constexpr int version = 1;
  using Request = Empty;
  using Response = int;
  static int run(Empty request, Context& context);
};

struct Mishap {
  static constexpr std::string_view name = "test.mishap";
  static constexpr int version = 1;
  /// The last two act on the stream that leads to the owner, and then hang.
  enum class How : std::uint8_t { abort, kill, exit, write, hang_up };
  struct Request {
    How how;
    std::vector<std::uint8_t> bytes{};
    /// If given, it creates this file, and does no harm once that exists.
    std::string once_file{};
  };
  using Response = Empty;
  static Empty run(const Request& request, Context& context);
};

/// These, and the tasks of the conformance suite.
offstage::Registry tasks_and_mishaps();

}  // namespace test
