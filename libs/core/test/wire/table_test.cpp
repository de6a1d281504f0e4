// Pins the table in docs/wire.md. A change to these bytes is a change of protocol.
#include <cmath>
#include <limits>

#include "support.hpp"

namespace offstage::detail::testing {
namespace {

template <class T>
void expect_row(const T& value, std::string_view spelling, std::string_view shape) {
  SCOPED_TRACE(spelling);
  EXPECT_EQ(encoded(value).bytes, bytes(spelling));
  const Result<T> back = decoded<T>(spelling);
  EXPECT_TRUE(back && *back == value) << refusal(back);
  EXPECT_EQ(shape_of(type_of<T>()), shape);
}

TEST(WireTable, IntegersTakeTheirShortestForm) {
  expect_row<std::uint8_t>(200, "cc c8", "u8");
  expect_row<std::int8_t>(-128, "d0 80", "i8");
  expect_row<std::int16_t>(-1, "ff", "i16");
  expect_row<std::uint16_t>(65535, "cd ffff", "u16");
  expect_row<std::int32_t>(5, "05", "i32");
  expect_row<std::uint32_t>(4294967295, "ce ffffffff", "u32");
  expect_row(std::numeric_limits<std::int64_t>::min(), "d3 8000000000000000", "i64");
  expect_row(std::numeric_limits<std::uint64_t>::max(), "cf ffffffffffffffff", "u64");
}

enum Plain { first, second };

TEST(WireTable, TypesThatVaryByPlatformHaveOneSchema) {
  expect_row<std::size_t>(300, "cd 012c", "u64");
  expect_row<long>(-3, "fd", "i64");
  expect_row<char>('\xe9', "cc e9", "u8");
  expect_row(second, "01", "i32");
}

TEST(WireTable, ScalarsHaveTheirOwnForms) {
  expect_row(true, "c3", "bool");
  expect_row(2.0F, "ca 40000000", "f32");
  expect_row(-0.0, "cb 8000000000000000", "f64");
  expect_row(std::string("é\0", 3), "a3 c3a900", "string");
  expect_row(Colour::green, "01", "u8");
  expect_row(std::monostate{}, "c0", "null");
}

TEST(WireTable, NanAndInfinityCross) {
  EXPECT_TRUE(std::isnan(*decoded<float>(encoded(std::numeric_limits<float>::quiet_NaN()))));
  expect_row(std::numeric_limits<float>::infinity(), "ca 7f800000", "f32");
}

TEST(WireTable, SequencesAreArrays) {
  expect_row(std::array{1, 2}, "92 01 02", "array<i32, 2>");
  expect_row(std::vector<std::string>{"a", ""}, "92 a1'a' a0", "list<string>");
  expect_row(std::vector{true, false}, "92 c3 c2", "list<bool>");
  expect_row(std::pair{1, true}, "92 01 c3", "tuple<i32, bool>");
  expect_row(std::tuple{1, 2U, false}, "93 01 02 c2", "tuple<i32, u32, bool>");
}

struct Empty {
  bool operator==(const Empty&) const = default;
};

struct Nested {
  Empty none;
  Point camelCase;
  bool operator==(const Nested&) const = default;
};

TEST(WireTable, AggregatesAreMapsOfTheirFieldNames) {
  expect_row(Nested{{}, {0, 2}},
             "82 a4'none' 80 a9'camelCase' 82 a1'x' ca00000000 a1'y' ca40000000",
             "{none: {}, camelCase: {x: f32, y: f32}}");
  expect_row(Tree{{Tree{}}}, "81 a8'children' 91 81 a8'children' 90", "{children: list<^2>}");
}

TEST(WireTable, MapsKeepTheirOrderOrAreSortedByTheirKeysBytes) {
  expect_row(std::map<std::string, int>{{"b", 1}, {"aa", 2}}, "82 a2'aa' 02 a1'b' 01",
             "map<string, i32>");
  using Unordered = std::unordered_map<int, bool>;
  for (const Unordered& map : {Unordered{{1, true}, {-1, false}, {7, true}},
                               Unordered({{7, true}, {1, true}, {-1, false}}, 100)}) {
    expect_row(map, "83 01 c3 07 c3 ff c2", "map<i32, bool>");
  }
}

TEST(WireTable, AnOptionalIsNilOrItsValue) {
  expect_row(std::optional<int>(), "c0", "optional<i32>");
  expect_row(std::optional(4), "04", "optional<i32>");
}

TEST(WireTable, AVariantIsItsIndexAndItsValue) {
  using Choice = std::variant<std::monostate, int, int>;
  expect_row(Choice(), "92 00 c0", "variant<null, i32, i32>");
  expect_row(Choice(std::in_place_index<2>, 9), "92 02 09", "variant<null, i32, i32>");
}

TEST(WireTable, ABufferIsTheIndexOfItsLittleEndianAttachment) {
  using Two = std::pair<Buffer<Point>, Buffer<std::uint16_t>>;
  const Payload payload = encoded(Two{Buffer<Point>{}, Buffer<std::uint16_t>{1, 0x302}});
  EXPECT_EQ(payload.bytes, bytes("92 d6 01 00000000 d6 01 00000001"));
  ASSERT_EQ(payload.attachments.size(), 2);
  const auto attached = payload.attachments[1].bytes();
  EXPECT_EQ(Bytes(attached.begin(), attached.end()), bytes("0100 0203"));
  EXPECT_EQ(shape_of(type_of<Two>()), "tuple<buffer<{x: f32, y: f32}>, buffer<u16>>");
}

TEST(WireTable, ASharedValueIsNilOrItsIdOrItself) {
  expect_row(Shared<int>(), "c0", "shared<i32>");
  EXPECT_EQ(encoded(Shared<int>(7)).bytes, bytes("07"));
  EXPECT_EQ(**decoded<Shared<int>>("07"), 7);

  SharedValue numbered{std::make_shared<int>(7), 0x0102};
  const Result<Payload> payload = encode(type_of<Shared<int>>(), &numbered, SharedAs::reference);
  EXPECT_EQ(payload->bytes, bytes("d7 02 0000000000000102"));
  ASSERT_EQ(payload->references.size(), 1);
  EXPECT_EQ(payload->references[0].shared.value, numbered.value);
  EXPECT_EQ(payload->references[0].type, &type_of<int>());
}

TEST(WireTable, AForeignTypeIsItsWireType) {
  expect_row(Angle(90), "5a", "i16");
  EXPECT_EQ(shape_of(type_of<Buffer<Angle>>()), "buffer<i16>");
}

struct Renamed {
  float x;
  float z;
};

struct Twin {
  float x;
  float y;
};

TEST(WireSchema, IsTheFnvHashOfBothShapes) {
  EXPECT_EQ(schema_of(type_of<Empty>(), type_of<Empty>()), "f06d9ffb6c80093c");
  EXPECT_EQ(schema_of(type_of<Point>(), type_of<Tree>()), "e0d04dd4aca2518e");
}

TEST(WireSchema, FollowsFieldNamesAndWireTypesButNotTypeNames) {
  const std::string schema = schema_of(type_of<Point>(), type_of<int>());
  EXPECT_EQ(schema, schema_of(type_of<Twin>(), type_of<int>()));
  EXPECT_NE(schema, schema_of(type_of<Renamed>(), type_of<int>()));
  EXPECT_NE(schema, schema_of(type_of<Point>(), type_of<unsigned>()));
  EXPECT_NE(schema, schema_of(type_of<int>(), type_of<Point>()));
}

}  // namespace
}  // namespace offstage::detail::testing
