#include "support.hpp"

namespace offstage::detail::testing {
namespace {

using Floats = Buffer<float>;

TEST(WireBuffers, MoveFromSenderToReceiverWithoutACopy) {
  Floats sent{1, 2, 3};
  const float* memory = sent.data();
  Payload payload = encode(type_of<Floats>(), &sent, SharedAs::value).value();
  EXPECT_TRUE(sent.empty());
  const Floats received = decoded<Floats>(std::move(payload)).value();
  EXPECT_EQ(received.data(), memory);
  EXPECT_EQ(received, (Floats{1, 2, 3}));
}

TEST(WireBuffers, AreCopiedWhileAnotherCopyOfTheAttachmentLives) {
  const Payload kept = encoded(Floats{1, 2});
  const Floats received = decoded<Floats>(kept).value();
  EXPECT_NE(static_cast<const void*>(received.data()), kept.attachments[0].bytes().data());
  EXPECT_EQ(decoded<Floats>(kept), received);
}

TEST(WireBuffers, AreCopiedFromAnAttachmentOfAnotherTypeAtAnyAlignment) {
  Payload payload{bytes("d6 01 00000000")};
  payload.attachments.emplace_back(bytes("0000803f"));
  EXPECT_EQ(decoded<Floats>(std::move(payload)), Floats{1});

  const auto frame = std::make_shared<Bytes>(bytes("ff 0000803f"));
  EXPECT_EQ(decoded<Floats>(Payload{bytes("d6 01 00000000"),
                                    {Attachment(frame, std::span(*frame).subspan(1))}}),
            Floats{1});
}

TEST(WireBuffers, MayComeInlineAsBinaryOrAsAnArray) {
  EXPECT_EQ(decoded<Floats>("c4 08 0000803f 00000040"), (Floats{1, 2}));
  EXPECT_EQ(decoded<Floats>("92 01 02"), (Floats{1, 2}));
  EXPECT_EQ(decoded<Floats>("c4 00"), Floats{});
}

TEST(WireBuffers, MustBeWholeItemsPresentAndUsedOnce) {
  EXPECT_EQ(refusal(decoded<Floats>("c4 03 000000")),
            "expected items of 4 bytes, found 3 bytes in all");
  EXPECT_EQ(refusal(decoded<Floats>("d6 01 00000000")), "attachment 0 is missing");
  Payload twice = encoded(Floats{});
  twice.bytes = bytes("92 d6 01 00000000 d6 01 00000000");
  EXPECT_EQ(refusal(decoded<std::vector<Floats>>(twice)), "[1]: attachment 0 is used twice");
}

TEST(WireBuffers, InsideASharedValueAliasItAndKeepItAlive) {
  Shared<Floats> shared(Floats{1, 2});
  const Payload payload = encoded(shared);
  ASSERT_EQ(shared->size(), 2);
  EXPECT_EQ(static_cast<const void*>(shared->data()), payload.attachments.at(0).bytes().data());
  shared = {};
  EXPECT_EQ(**decoded<Shared<Floats>>(payload), (Floats{1, 2}));
}

TEST(WireBuffers, InAnUnorderedMapAreNumberedInTheOrderOfTheirKeys) {
  std::unordered_map<int, Floats> map;
  for (const int key : {2, 3, 1}) map[key] = Floats(static_cast<std::size_t>(key));
  const Payload payload = encoded(std::move(map));
  EXPECT_EQ(payload.bytes, bytes("83 01 d601 00000000 02 d601 00000001 03 d601 00000002"));
  EXPECT_EQ(payload.attachments.at(2).bytes().size(), 12);
}

}  // namespace
}  // namespace offstage::detail::testing
