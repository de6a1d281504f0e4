#pragma once

// The tasks of the conformance suite. They share no memory with a test, so any port can serve them.

#include <cstdint>
#include <offstage/offstage.hpp>
#include <string>
#include <vector>

namespace test {

using offstage::Buffer;
using offstage::Context;
using offstage::Result;
using offstage::Shared;
using offstage::Steps;

struct Empty {};

struct Echo {
  static constexpr std::string_view name = "test.echo";
  static constexpr int version = 2;
  struct Request {
    int number = 0;
    std::string text{};
  };
  using Response = Request;
  static Response run(Request request, Context& context);
};

struct Scale {
  static constexpr std::string_view name = "test.scale";
  static constexpr int version = 1;
  struct Request {
    float factor;
    Buffer<float> values;
  };
  struct Response {
    Buffer<float> values;
  };
  static Response run(Request request, Context& context);
};

/// Counts its runs on each worker, which shows what ran, and in what order.
struct Ticket {
  static constexpr std::string_view name = "test.ticket";
  static constexpr int version = 1;
  using Request = Empty;
  using Response = int;
  static int run(Empty request, Context& context);
};

struct Fail {
  static constexpr std::string_view name = "test.fail";
  static constexpr int version = 1;
  enum class How : std::uint8_t { by_result, by_exception, by_throwing_an_int };
  struct Request {
    How how;
  };
  using Response = Empty;
  static Result<Empty> run(Request request, Context& context);
};

/// Reports progress, then takes steps until the file exists, or for ever if there is no path. On
/// its way out, however that comes, it takes a Ticket.
struct Hold {
  static constexpr std::string_view name = "test.hold";
  static constexpr int version = 1;
  struct Request {
    std::string until_file{};
  };
  using Response = Empty;
  static Steps<Empty> run(Request request, Context& context);
};

/// Hold without steps. If it is not to `poll`, only the file ends it.
struct Block {
  static constexpr std::string_view name = "test.block";
  static constexpr int version = 1;
  struct Request {
    std::string until_file{};
    bool poll = true;
  };
  using Response = Empty;
  static Empty run(const Request& request, Context& context);
};

struct Touch {
  static constexpr std::string_view name = "test.touch";
  static constexpr int version = 1;
  struct Request {
    std::string file;
  };
  using Response = Empty;
  static Empty run(const Request& request, Context& context);
};

/// Reports each of `count` units of work.
struct Chatter {
  static constexpr std::string_view name = "test.chatter";
  static constexpr int version = 1;
  struct Request {
    std::uint32_t count;
  };
  using Response = Empty;
  static Empty run(Request request, Context& context);
};

/// Adds 1 to `up_to` in nested steps, one a number. It fails at `fail_at` and throws at `throw_at`.
struct Triangle {
  static constexpr std::string_view name = "test.triangle";
  static constexpr int version = 1;
  struct Request {
    int up_to;
    int fail_at = 0;
    int throw_at = 0;
  };
  using Response = int;
  static Steps<int> run(const Request& request, Context& context);
};

struct SumShared {
  static constexpr std::string_view name = "test.sumShared";
  static constexpr int version = 1;
  using Table = Shared<Buffer<std::int32_t>>;
  struct Request {
    std::vector<Table> tables;
  };
  struct Response {
    int sum;
    /// Of the first table's numbers, on the worker.
    std::uint64_t address;
  };
  static Response run(const Request& request, Context& context);
};

/// Names the process and the thread that ran it.
struct Whereabouts {
  static constexpr std::string_view name = "test.whereabouts";
  static constexpr int version = 1;
  using Request = Empty;
  using Response = std::string;
  static std::string run(Empty request, Context& context);
};

offstage::Registry tasks();

}  // namespace test
