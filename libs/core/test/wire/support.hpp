#pragma once

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "offstage/detail/type_of.hpp"
#include "offstage/detail/wire/codec.hpp"

namespace offstage::detail::testing {

using Bytes = std::vector<std::byte>;

/// Hex digits, with text between single quotes: "81 a1'x' 01".
inline Bytes bytes(std::string_view spelling) {
  Bytes all;
  bool in_text = false;
  for (std::size_t i = 0; i < spelling.size(); ++i) {
    if (spelling[i] == '\'') {
      in_text = !in_text;
    } else if (in_text) {
      all.push_back(static_cast<std::byte>(spelling[i]));
    } else if (spelling[i] != ' ') {
      const std::string digits(spelling.substr(i++, 2));
      all.push_back(static_cast<std::byte>(std::stoi(digits, nullptr, 16)));
    }
  }
  return all;
}

template <class T>
Payload encoded(T value, SharedAs shared_as = SharedAs::value) {
  Result<Payload> payload = encode(type_of<T>(), &value, shared_as);
  EXPECT_TRUE(payload) << payload.error().message;
  return payload ? *std::move(payload) : Payload{};
}

template <class T>
Result<T> decoded(Payload payload, SharedCache* cache = nullptr) {
  T value{};
  const Result<void> result =
      decode(type_of<T>(), payload.bytes, payload.attachments, cache, &value);
  if (!result) return Unexpected(result.error());
  return value;
}

template <class T>
Result<T> decoded(std::string_view spelling) {
  return decoded<T>(Payload{bytes(spelling)});
}

/// The message of a `bad_payload` error.
template <class T>
std::string refusal(const Result<T>& result) {
  if (result) return "(accepted)";
  EXPECT_EQ(result.error().code, ErrorCode::bad_payload);
  return result.error().message;
}

struct Point {
  float x;
  float y;
  bool operator==(const Point&) const = default;
};

struct Tree {
  std::vector<Tree> children;
  bool operator==(const Tree&) const = default;
};

enum class Colour : std::uint8_t { red, green };

/// Stands for a foreign type. It is sent as its degrees.
class Angle {
 public:
  Angle() = default;
  explicit Angle(std::int16_t degrees) : degrees_(degrees) {}
  std::int16_t degrees() const { return degrees_; }
  bool operator==(const Angle&) const = default;

 private:
  std::int16_t degrees_ = 0;
};

}  // namespace offstage::detail::testing

template <>
struct offstage::Wire<offstage::detail::testing::Angle> {
  using Angle = detail::testing::Angle;
  static std::int16_t to_wire(const Angle& angle) { return angle.degrees(); }
  static Result<Angle> from_wire(std::int16_t degrees) {
    if (degrees < 0 || degrees >= 360) return failure("an angle is from 0 to 359 degrees");
    return Angle(degrees);
  }
};
