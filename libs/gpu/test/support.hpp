#pragma once

#include <gmock/gmock.h>

#include <array>
#include <functional>
#include <source_location>
#include <string>
#include <vector>

#include "offstage/gpu/harness.hpp"

namespace offstage::gpu::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Pixel = std::array<int, 4>;

inline constexpr Pixel black{0, 0, 0, 255};
inline constexpr Pixel red{255, 0, 0, 255};
inline constexpr Pixel green{0, 255, 0, 255};
inline constexpr Pixel blue{0, 0, 255, 255};

/// "ok", or the message.
template <class T>
std::string outcome(const Result<T>& result) {
  return result ? "ok" : result.error().message;
}

[[noreturn]] void end_test(const Error& error, std::source_location where);

template <class T>
T must(Result<T> result, std::source_location where = std::source_location::current()) {
  if (!result) end_test(result.error(), where);
  return std::move(result).value();
}

/// The value of a job. A failure ends the test.
#define AWAIT(...) must(co_await (__VA_ARGS__))
#define OUTCOME(...) outcome(co_await (__VA_ARGS__))

/// Fills one of the canvas's four columns. Each colour and column is a pipeline of its own.
RenderSpec stripe_spec(int column, std::array<double, 4> color);
Draw stripe(int column, const Pixel& color);
/// It does not compile: `no_such_value` is unknown.
Draw broken_stripe();

/// Adds 1 to the first number of the buffer, for each workgroup.
Dispatch counter(const Buffer& buffer);
Buffer storage(const Device& device, const std::vector<std::uint32_t>& numbers,
               std::uint64_t usage = 0);
Job<std::vector<std::uint32_t>> numbers_in(const Device& device, const Buffer& buffer);

Pixel pixel_at(const Image& image, std::uint32_t x, std::uint32_t y);
Log into(std::vector<std::string>& lines);

class OnLoop {
 public:
  static const Inbox& inbox() { return loop_inbox(); }
  Job<void> take_turns(int turns) const;
};

class OnDevice : public OnLoop {
 public:
  explicit OnDevice(Harness opened) : harness(std::move(opened)) {}

  const Device& device() const { return harness.device(); }
  PipelineStats stats() const { return device().pipelines().stats(); }
  const PassShape& shape() { return harness.output().shape(); }
  /// The middle of each column of the canvas.
  Job<std::array<Pixel, 4>> columns();
  /// Runs calls that give no job.
  Job<void> run(const std::function<void()>& calls);

  Harness harness;
};

/// Each target runs these in its own way.
bool add_case(const char* suite, const char* name, Job<void> (*play)(const Inbox&));

template <class Case>
Job<void> play(const Inbox& inbox) {
  std::optional<Case> test;
  if constexpr (std::derived_from<Case, OnDevice>) {
    test.emplace(AWAIT(Harness::open(inbox)));
  } else {
    test.emplace();
  }
  AWAIT(test->body());
}

/// A test whose body is a coroutine, since a browser cannot block. `Suite` is its fixture.
#define ASYNC_TEST(Suite, Name)                                               \
  struct Suite##Name : Suite /* NOLINT(*-macro-parentheses) */ {              \
    using Suite::Suite;                                                       \
    Job<void> body();                                                         \
    static const bool added;                                                  \
  };                                                                          \
  const bool Suite##Name::added = add_case(#Suite, #Name, play<Suite##Name>); \
  Job<void> Suite##Name::body()

// Each target has its own.

std::string plates_folder();
/// Expects `ask` to begin with `answer` where WebGPU is there but has no adapter.
Job<void> expect_with_no_adapter(const Inbox& inbox, Job<std::string> (*ask)(const Inbox&),
                                 const char* answer);

}  // namespace offstage::gpu::test
