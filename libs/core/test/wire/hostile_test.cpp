// Round trips of arbitrary values, then damaged, lying and oversized input.
#include <gmock/gmock.h>
// RapidCheck uses std::aligned_storage, which C++23 deprecates.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <rapidcheck.h>
#pragma GCC diagnostic pop

#include <cstdlib>
#include <new>
#include <random>

#include "offstage/detail/wire/limits.hpp"
#include "support.hpp"
#include "support/allocations.hpp"
#include "wire/envelope.hpp"

namespace offstage::detail::testing {
namespace {

using ::testing::EndsWith;
using ::testing::HasSubstr;

struct Sample {
  std::int8_t small;
  std::int64_t large;
  std::uint64_t natural;
  double real;
  std::vector<std::string> words;
  std::vector<bool> bits;
  std::unordered_map<std::int16_t, std::string> names;
  std::optional<std::pair<bool, float>> maybe;
  std::variant<std::monostate, Angle, std::array<Point, 1>> choice;
  Buffer<std::int32_t> numbers;
  Tree tree;
  bool operator==(const Sample&) const = default;
};

template <class T>
T any() {
  return *rc::gen::arbitrary<T>();
}

Sample any_sample() {
  Sample sample{any<std::int8_t>(),
                any<std::int64_t>(),
                any<std::uint64_t>(),
                any<double>(),
                any<std::vector<std::string>>(),
                any<std::vector<bool>>()};
  for (const std::int16_t key : any<std::vector<std::int16_t>>()) {
    sample.names[key] = any<std::string>();
  }
  if (any<bool>()) sample.maybe = {any<bool>(), any<float>()};
  if (any<bool>()) sample.choice = Angle(*rc::gen::inRange<std::int16_t>(0, 360));
  if (any<bool>()) sample.choice = std::array{Point{any<float>(), any<float>()}};
  sample.numbers = any<std::vector<std::int32_t>>();
  for (Tree* tree = &sample.tree; any<bool>(); tree = &tree->children.back()) {
    tree->children.resize(*rc::gen::inRange(1U, 4U));
  }
  return sample;
}

Payload fixed_sample() {
  return encoded(Sample{-100,
                        -5'000'000'000,
                        70'000,
                        0.5,
                        {"one", std::string(40, 'x')},
                        {true, false},
                        {{1, "a"}, {300, "b"}},
                        std::pair{true, 1.0F},
                        Angle(200),
                        {1, 2},
                        {{Tree{}, Tree{}}}});
}

TEST(WireRoundTrip, AnyValueComesBackEqual) {
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess = 150;
  const auto property = [] {
    const Sample sample = any_sample();
    RC_ASSERT(static_cast<bool>(decoded<Sample>(encoded(sample)) == sample));
  };
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, params);
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << report.str();
}

TEST(WireDamage, APayloadCutAtAnyLengthIsRefused) {
  for (Payload cut = fixed_sample(); !cut.bytes.empty();) {
    cut.bytes = Bytes(cut.bytes.begin(), cut.bytes.end() - 1);
    EXPECT_THAT(refusal(decoded<Sample>(cut)), EndsWith("cut off")) << cut.bytes.size();
  }
}

TEST(WireDamage, AMutatedPayloadIsRefusedOrIsAValueThatCanBeSentOn) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  const Payload original = fixed_sample();
  int accepted = 0;
  for (int round = 0; round < 10'000; ++round) {
    Payload mutated = original;
    for (int edits = 1 + round % 3; edits > 0; --edits) {
      mutated.bytes[random() % mutated.bytes.size()] = static_cast<std::byte>(random());
    }
    Result<Sample> sample = decoded<Sample>(std::move(mutated));
    if (!sample) continue;
    ++accepted;
    const Payload again = encoded(*std::move(sample));
    ASSERT_EQ(encoded(decoded<Sample>(again).value()).bytes, again.bytes);
  }
  EXPECT_GT(accepted, 100);
}

template <class T>
std::size_t allocated_to_refuse(Bytes message) {
  const std::size_t before = test::bytes_allocated_on_this_thread();
  EXPECT_FALSE(envelope::read(message));
  EXPECT_FALSE(decoded<T>(Payload{std::move(message)}));
  return test::bytes_allocated_on_this_thread() - before;
}

TEST(WireLimits, ALengthFieldAloneAllocatesNothing) {
  EXPECT_LT(allocated_to_refuse<std::vector<double>>(bytes("dd ffffffff")), 2000);
  EXPECT_LT((allocated_to_refuse<std::map<int, int>>(bytes("df ffffffff"))), 2000);
  EXPECT_LT(allocated_to_refuse<std::string>(bytes("db ffffffff")), 2000);
  EXPECT_LT(allocated_to_refuse<Buffer<float>>(bytes("c6 fffffffc")), 2000);
  EXPECT_LT(allocated_to_refuse<Buffer<float>>(bytes("c9 ffffffff 01")), 2000);
}

TEST(WireLimits, ALengthBackedByRubbishAllocatesOnlyForWhatIsRead) {
  Bytes message = bytes("dd 00100000");
  message.resize(message.size() + 0x100000, std::byte{0xc3});
  const std::size_t allocated = allocated_to_refuse<std::vector<std::array<double, 100>>>(message);
  EXPECT_GE(allocated, 800);
  EXPECT_LT(allocated, 4000);
}

TEST(WireLimits, APayloadThatWouldSwellInMemoryIsRefusedAtBothEnds) {
  using Sparse = std::vector<std::optional<std::array<double, 1000>>>;
  Bytes nils = bytes("dd 00010000");
  nils.resize(nils.size() + 0x10000, std::byte{0xc0});
  EXPECT_LT(allocated_to_refuse<Sparse>(nils), 3 * free_expansion_bytes);

  Sparse sparse(3000);
  EXPECT_EQ(refusal(encode(type_of<Sparse>(), &sparse, SharedAs::value)),
            "takes more than 128 times its encoded size in memory");
  EXPECT_EQ(decoded<Sparse>(encoded(Sparse(2000))).value().size(), 2000);
}

/// Each level is a map and an array.
Tree tree_of_nesting(std::size_t nesting) {
  Tree root;
  Tree* leaf = &root;
  for (std::size_t i = 2; i < nesting; i += 2) leaf = &leaf->children.emplace_back();
  return root;
}

TEST(WireLimits, BothEndsAcceptTheDeepestNestingAndRefuseOneMore) {
  const Payload deepest = encoded(tree_of_nesting(max_nesting));
  EXPECT_TRUE(decoded<Tree>(deepest));

  std::vector<Tree> deeper{tree_of_nesting(max_nesting)};
  EXPECT_THAT(refusal(encode(type_of<std::vector<Tree>>(), &deeper, SharedAs::value)),
              EndsWith("nested more than 128 levels deep"));
  Payload wrapped = deepest;
  wrapped.bytes.insert(wrapped.bytes.begin(), std::byte{0x91});
  const std::string message = refusal(decoded<std::vector<Tree>>(wrapped));
  EXPECT_THAT(message, EndsWith("nested more than 128 levels deep"));
  EXPECT_LT(message.size(), 300);
}

TEST(WireLimits, BothEndsRefuseAnOversizedPayloadWithoutCopyingIt) {
  using Part = Shared<Buffer<std::uint8_t>>;
  constexpr std::size_t part_bytes = std::size_t{1} << 20;
  const Part part{Buffer<std::uint8_t>(part_bytes)};
  std::vector<Part> parts(max_message_bytes / part_bytes, part);
  const std::size_t before = test::bytes_allocated_on_this_thread();
  EXPECT_THAT(refusal(encode(type_of<std::vector<Part>>(), &parts, SharedAs::value)),
              HasSubstr("larger than a payload's limit"));

  Payload payload = encoded(part);
  payload.attachments.resize(parts.size(), Attachment(payload.attachments[0]));
  EXPECT_THAT(refusal(decoded<Part>(payload)), HasSubstr("larger than a payload's limit"));
  EXPECT_LT(test::bytes_allocated_on_this_thread() - before, part_bytes);
}

}  // namespace
}  // namespace offstage::detail::testing
