#pragma once

// The types and messages that the targets share.

#include <map>
#include <offstage/offstage.hpp>
#include <unordered_map>
#include <variant>

#include "offstage/detail/wire/codec.hpp"
#include "target.hpp"
#include "wire/envelope.hpp"

namespace fuzz {

using namespace offstage;
using namespace offstage::detail;

struct Scalars {
  bool flag;
  std::int8_t small;
  std::uint16_t medium;
  std::int64_t large;
  std::uint64_t natural;
  float single;
  double real;
  std::byte enumerated;
  std::string text;
  Handle converted;
  static constexpr std::array<std::string_view, 2> optional_fields{"medium", "converted"};
};

struct Containers {
  std::vector<bool> bits;
  std::array<std::int16_t, 2> pair;
  std::tuple<bool, std::string> tuple;
  std::map<std::string, std::optional<float>> sorted;
  std::unordered_map<std::int32_t, std::vector<std::string>> hashed;
};

struct Tree {
  std::variant<std::monostate, std::int32_t, std::string> value;
  std::vector<Tree> children;
};

struct Vertex {
  float height;
  std::array<std::uint8_t, 4> colour;
};

struct Bulk {
  Buffer<std::int32_t> numbers;
  Buffer<Vertex> vertices;
  Shared<std::vector<Shared<Buffer<std::int32_t>>>> tables;
};

/// A type of every kind.
using Sample = std::variant<Scalars, Containers, Tree, Bulk>;

/// One of each alternative.
std::vector<Sample> samples();

/// Gives its request back, after one step.
struct Mirror {
  static constexpr std::string_view name = "fuzz.mirror";
  static constexpr int version = 1;
  using Request = Sample;
  using Response = Sample;
  static Steps<Sample> run(Sample request, Context& context);
};

/// Aborts if it cannot be encoded.
Payload encoded(Sample sample, SharedAs shared_as = SharedAs::value);

/// What rides beside every fuzzed message. It suits each of the samples.
std::vector<Attachment> attachments();

// An input that stands for several messages holds them with a separator between.
Bytes join(const std::vector<envelope::Any>& envelopes);
std::vector<Message> split(Input input);

}  // namespace fuzz
