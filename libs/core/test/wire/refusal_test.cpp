// What the decoder forgives, and how it words the rest.
#include <stdexcept>

#include "support.hpp"

namespace offstage::detail::testing {

struct Touchy {};

}  // namespace offstage::detail::testing

template <>
struct offstage::Wire<offstage::detail::testing::Touchy> {
  static int to_wire(detail::testing::Touchy /*value*/) { throw std::runtime_error("not out"); }
  static detail::testing::Touchy from_wire(int /*wire*/) { throw std::runtime_error("not in"); }
};

namespace offstage::detail::testing {
namespace {

struct Options {
  int resolution;
  int border = 2;
  std::vector<int> bands{1, 2, 3};
  std::map<int, int> table{{1, 1}};
  std::optional<int> limit = 5;
  Shared<int> map;
  static constexpr std::array<std::string_view, 3> optional_fields{"border", "bands", "table"};
};

struct Scene {
  std::vector<Point> points;
};

TEST(WireDecoding, FieldsThatMayBeLeftOutKeepTheirDefaults) {
  const Options options = decoded<Options>("81 aa'resolution' 41").value();
  EXPECT_EQ(options.resolution, 65);
  EXPECT_EQ(options.border, 2);
  EXPECT_EQ(options.bands.size(), 3);
  EXPECT_EQ(options.limit, 5);
  EXPECT_FALSE(options.map);
}

TEST(WireDecoding, GivenFieldsReplaceTheirDefaultsInAnyOrder) {
  const Options options =
      decoded<Options>("84 a5'limit' c0 a5'table' 81 02 02 a5'bands' 91 09 aa'resolution' 41")
          .value();
  EXPECT_EQ(options.bands, std::vector{9});
  EXPECT_EQ(options.table, (std::map<int, int>{{2, 2}}));
  EXPECT_EQ(options.limit, std::nullopt);
}

struct Outer {
  struct Inner {
    int level = 4;
    static constexpr std::array<std::string_view, 1> optional_fields{"level"};
  };
  struct Request {
    std::optional<Inner> maybe;
    std::variant<int, Inner> choice;
  };
};

TEST(WireDecoding, AStructNestedInATaskKeepsItsDefaultsInsideAnOptionalOrAVariant) {
  const auto request = decoded<Outer::Request>("82 a5'maybe' 80 a6'choice' 92 01 80").value();
  EXPECT_EQ(request.maybe.value().level, 4);
  EXPECT_EQ(std::get<1>(request.choice).level, 4);
}

TEST(WireDecoding, MissingUnknownAndRepeatedFieldsAreNamed) {
  EXPECT_EQ(refusal(decoded<Options>("80")), R"(missing field "resolution")");
  EXPECT_EQ(refusal(decoded<Options>("81 a7'boarder' 01")),
            R"(unknown field "boarder"; the nearest is "border")");
  EXPECT_EQ(refusal(decoded<Point>("82 a1'x' 01 a1'x' 01")), R"(field "x" is given twice)");
}

TEST(WireDecoding, ALongOrMultilineNameIsQuotedShortAndWhole) {
  std::string name = "d9 c9 0a";
  std::string shown = "?";
  for (int i = 0; i < 100; ++i) name += "c3a9";
  for (int i = 0; i < 31; ++i) shown += "é";
  EXPECT_EQ(refusal(decoded<Scene>("81" + name + "01")),
            "unknown field \"" + shown + "...\"; the nearest is \"points\"");
}

TEST(WireDecoding, AnErrorGivesThePathToItsCause) {
  EXPECT_EQ(refusal(decoded<Scene>("81 a6'points' 92 82 a1'x' 00 a1'y' 00 81 a1'y' a1'1'")),
            "points[1].y: expected a number, found a string");
  EXPECT_EQ(refusal(decoded<std::map<std::string, Angle>>("81 a3'sun' cd 0190")),
            R"("sun": an angle is from 0 to 359 degrees)");
}

TEST(WireDecoding, IntegersAreCheckedAgainstTheirRange) {
  EXPECT_EQ(refusal(decoded<std::uint8_t>("cd 0100")),
            "expected an integer from 0 to 255, found 256");
  EXPECT_EQ(refusal(decoded<std::int8_t>("d1 ff7f")),
            "expected an integer from -128 to 127, found -129");
  EXPECT_FALSE(decoded<std::uint64_t>("ff"));
  EXPECT_FALSE(decoded<std::int64_t>("cf 8000000000000000"));
  EXPECT_FALSE(decoded<Colour>("cd 0100"));
  EXPECT_EQ(decoded<std::uint8_t>("d3 00000000000000ff"), 255);
}

TEST(WireDecoding, IntegersPassAsFloatsAndWholeFloatsAsIntegers) {
  EXPECT_EQ(decoded<float>("fd"), -3.0F);
  EXPECT_EQ(decoded<int>("cb c008000000000000"), -3);
  EXPECT_EQ(decoded<unsigned>("cb 8000000000000000"), 0);
  EXPECT_EQ(refusal(decoded<int>("ca 3fc00000")),
            "expected an integer, found a floating-point number");
  EXPECT_FALSE(decoded<std::uint64_t>("cb 43f0000000000000")) << "2^64";
  EXPECT_FALSE(decoded<int>("ca 7fc00000")) << "NaN";
  EXPECT_FALSE(decoded<int>("ca 7f800000")) << "infinity";
}

TEST(WireDecoding, ADoubleIsRoundedToAFloatUnlessItWouldOverflow) {
  EXPECT_EQ(decoded<float>("cb 3fb999999999999a"), 0.1F);
  EXPECT_EQ(refusal(decoded<float>("cb 47f0000000000000")),
            "the number is too large for a 32-bit float");
}

TEST(WireDecoding, WrongLengthsIndicesAndKeysAreRefused) {
  EXPECT_EQ(refusal(decoded<std::array<int, 2>>("91 01")),
            "expected an array of 2, found one of 1");
  EXPECT_EQ(refusal(decoded<std::variant<int, bool>>("92 02 01")),
            "expected an alternative from 0 to 1, found 2");
  EXPECT_EQ(refusal(decoded<std::map<int, int>>("82 01 01 01 02")), "[1]: the key is given twice");
  EXPECT_EQ(refusal(decoded<int>("01 01")), "stray bytes follow the value");
  EXPECT_EQ(refusal(decoded<int>("c1")),
            "expected an integer, found a byte that is not MessagePack");
}

TEST(WireDecoding, AConversionThatThrowsIsAnErrorBothWays) {
  Touchy touchy;
  EXPECT_EQ(refusal(encode(type_of<Touchy>(), &touchy, SharedAs::value)), "not out");
  EXPECT_EQ(refusal(decoded<Touchy>("01")), "not in");
}

}  // namespace
}  // namespace offstage::detail::testing
