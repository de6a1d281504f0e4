// Pins the JSON column of the table in docs/wire.md.
#include "offstage/detail/json.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <map>
#include <random>
#include <unordered_map>

#include "offstage/detail/type_of.hpp"

namespace offstage {
namespace {

using detail::type_of;
using ::testing::HasSubstr;

/// `text` read as a `T` and written again, or else the error.
template <class T>
std::string rewritten(std::string_view text) {
  T value{};
  const Result<void> read = json::read(type_of<T>(), text, &value);
  return read ? json::write(type_of<T>(), &value).value() : read.error().message;
}

template <class T>
void expect_canonical(std::string_view text) {
  EXPECT_EQ(rewritten<T>(text), text);
}

struct Vertex {
  float x;
  std::uint32_t colour;
};

struct Tree {
  std::vector<Tree> children;
};

TEST(Json, HasOneFormForEachKindOfType) {
  expect_canonical<std::tuple<bool, std::int8_t, std::string, std::monostate>>(
      R"([true,-128,"é\"\n\u0000",null])");
  expect_canonical<std::pair<std::vector<bool>, std::array<std::byte, 2>>>("[[true],[0,255]]");
  expect_canonical<Buffer<Vertex>>(R"([{"x":0.1,"colour":7}])");
  expect_canonical<std::map<std::string, std::optional<int>>>(R"({"a":null,"b":1})");
  expect_canonical<std::map<int, Shared<std::string>>>(R"([[2,null],[10,"x"]])");
  expect_canonical<std::vector<std::variant<int, std::string>>>(R"([[1,"NaN"],[0,5]])");
  expect_canonical<std::map<int, int>>("[]");
}

TEST(Json, SortsAnUnorderedMap) {
  EXPECT_EQ((rewritten<std::unordered_map<std::string, int>>(R"({"b":1,"c":2,"a":3})")),
            R"({"a":3,"b":1,"c":2})");
}

TEST(Json, WritesIntegersThatADoubleWouldRoundAsStringsAndReadsBothForms) {
  using Wide = std::vector<std::int64_t>;
  expect_canonical<Wide>(R"([9007199254740991,"9007199254740992","-9223372036854775808"])");
  EXPECT_EQ(rewritten<std::uint64_t>("18446744073709551615"), R"("18446744073709551615")");
  EXPECT_EQ(rewritten<Wide>(R"(["5",2.0,1e3,-0])"), "[5,2,1000,0]");
  EXPECT_THAT(rewritten<std::int64_t>("-9223372036854775809"), HasSubstr("expected an integer"));
  EXPECT_THAT(rewritten<std::int64_t>("9007199254740993.0"), HasSubstr("expected an integer"));
  EXPECT_EQ(rewritten<int>(R"("5")"), "expected an integer, found a string");
}

TEST(Json, SpellsNumbersThatItLacksAsStringsWhereverAFloatIsExpected) {
  expect_canonical<Buffer<float>>(R"(["NaN","Infinity","-Infinity",-0.0])");
  expect_canonical<std::map<std::int64_t, std::variant<std::string, std::optional<double>>>>(
      R"([[1,[0,"NaN"]],["9007199254740993",[1,"NaN"]]])");
  expect_canonical<std::map<std::string, std::map<int, Vertex>>>(
      R"({"NaN":[[1,{"x":"NaN","colour":0}]]})");
}

template <class Real, class Bits>
void expect_bits_to_survive() {
  std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  for (int i = 0; i < 20'000; ++i) {
    const auto sent = std::bit_cast<Real>(static_cast<Bits>(random()));
    const std::string text = json::write(type_of<Real>(), &sent).value();
    Real received = 0;
    ASSERT_TRUE(json::read(type_of<Real>(), text, &received)) << text;
    ASSERT_TRUE(std::isnan(sent) ? std::isnan(received) : received == sent) << text;
  }
}

TEST(Json, FloatsTakeTheirShortestFormAndComeBackTheSame) {
  expect_canonical<std::vector<float>>("[0.1,3,1e-45,3.4028235e+38,7.038531e-26]");
  expect_canonical<std::vector<double>>("[0.1,5e-324,0.30000000000000004]");
  expect_bits_to_survive<float, std::uint32_t>();
  expect_bits_to_survive<double, std::uint64_t>();
  EXPECT_EQ(rewritten<float>("1e39"), "the number is too large for a 32-bit float");
}

TEST(Json, RefusesWhatWouldOtherwiseBeLostInSilence) {
  EXPECT_EQ(rewritten<Vertex>(R"({"x":1,"colour":1,"x":2})"), R"(field "x" is given twice)");
  EXPECT_THAT(rewritten<int>("1 2"), HasSubstr("malformed JSON"));
  EXPECT_THAT(rewritten<int>(std::string{'1', '\0', '2'}), HasSubstr("NUL"));
  EXPECT_EQ((rewritten<std::map<int, int>>("[[1,2,3]]")),
            "[0]: expected an array of 2, found one of 3");
}

TEST(Json, RefusesVeryDeepNestingBothWays) {
  EXPECT_EQ(rewritten<Tree>(std::string(1'000'000, '[')), "nested more than 128 levels deep");
  Tree root;
  Tree* leaf = &root;
  for (int i = 0; i < 64; ++i) leaf = &leaf->children.emplace_back();
  EXPECT_THAT(json::write(type_of<Tree>(), &root).error().message, HasSubstr("nested more than"));
}

TEST(Json, ReplacesBytesThatAreNotUtf8) { EXPECT_EQ(json::quote("a\xff"), "\"a\uFFFD\""); }

}  // namespace
}  // namespace offstage
