// A driver that resets, at each of the calls that can be the first to say so.

#include <gmock/gmock.h>
#include <wgpu.h>

#include <csignal>
#include <cstring>

#include "failing_driver.hpp"
#include "offstage/gpu.hpp"

namespace offstage::gpu {
namespace {

/// Has a shader write a number, and reads it back.
Result<std::uint32_t> compute(const Device& device, std::uint32_t number) {
  const Program program(ComputeSpec{.code = "@group(0) @binding(0) var<storage, read_write> n: u32;"
                                            "@compute @workgroup_size(1) fn main() { n = " +
                                            std::to_string(number) + "; }"});
  const Buffer buffer =
      make_buffer(device, {.size = 4, .usage = WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc});
  const Dispatch dispatch{.program = program, .bindings = {{0, 0, Slice{buffer}}}};
  const auto encode = [&](Commands& commands) { commands.dispatch(dispatch); };
  return wait(device.inbox(), submit_when_ready(device, encode))
      .and_then([&] { return wait(device.inbox(), read_buffer(device, buffer, 0, 4)); })
      .transform([](const std::vector<std::byte>& bytes) {
        std::uint32_t read = 0;
        std::memcpy(&read, bytes.data(), sizeof read);
        return read;
      });
}

class Reset : public testing::TestWithParam<const char*> {
 protected:
  Device open() {
    const auto on_lost = [this](const std::string& /*reason*/) { ++losses; };
    return wait(inbox, Device::request(inbox, {.log = nullptr, .on_lost = on_lost})).value();
  }

  const Inbox inbox;
  int losses = 0;
};

TEST_P(Reset, LosesTheDeviceAndANewOneWorks) {
  // Twice, since a thread on which wgpu has aborted is not as it was.
  for (int round = 1; round <= 2; ++round) {
    const Device device = open();
    failing_driver::fail_next(GetParam());
    const Result<std::uint32_t> result = compute(device, 1);
    ASSERT_FALSE(result);
    EXPECT_EQ(result.error().code, ErrorCode::unavailable) << result.error().message;
    inbox.pump();
    EXPECT_EQ(losses, round);
  }
  EXPECT_EQ(compute(open(), 7), 7);
}

INSTANTIATE_TEST_SUITE_P(In, Reset,
                         testing::Values("vkQueueSubmit", "vkGetSemaphoreCounterValue",
                                         "vkCreateComputePipelines"));

TEST_F(Reset, InAPollFailsWhatIsAwaited) {
  const Device device = open();
  ASSERT_EQ(compute(device, 1), 1);
  failing_driver::fail_next("vkGetSemaphoreCounterValue");
  EXPECT_THAT(wait(inbox, device.idle()).error().message, testing::HasSubstr("during a poll"));
}

TEST_F(Reset, InAPollOfYourOwnDoesNotUnwindIntoYourCatch) {
  for (int round = 0; round < 2; ++round) {
    const Device device = open();
    ASSERT_EQ(compute(device, 1), 1);
    failing_driver::fail_next("vkGetSemaphoreCounterValue");
    EXPECT_NO_THROW(EXPECT_FALSE(survives([&] { wgpuDevicePoll(device.raw(), false, nullptr); })));
  }
}

TEST_F(Reset, ThatNobodyHasNoticedDoesNotAbortTheRelease) {
  std::optional device = open();
  ASSERT_EQ(compute(*device, 1), 1);
  inbox.pump();
  failing_driver::fail_next("vkGetSemaphoreCounterValue");
  device.reset();
  EXPECT_FALSE(failing_driver::is_armed());
  EXPECT_EQ(compute(open(), 7), 7);
}

TEST_F(Reset, LeavesLaterObjectsFreeToGo) {
  failing_driver::fail_next("vkQueueSubmit");
  ASSERT_FALSE(compute(open(), 1));

  const Device device = open();
  const Texture texture = make_texture(device, {.usage = WGPUTextureUsage_RenderAttachment});
  const auto views_after = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      Commands commands(device);
      commands.render({.colors = {{make_view(device, texture)}}}, [](Pass& /*pass*/) {});
      commands.submit();
    }
    WGPUGlobalReport report{};
    wgpuGenerateReport(device.raw_instance(), &report);
    return report.hub.textureViews.numKeptFromUser;
  };
  const std::size_t before = views_after(1);
  EXPECT_EQ(views_after(50), before);
}

TEST(AnAbort, ThatIsNotWgpusStillEndsTheProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto abort_later = [] {
    if (!survives([] { std::abort(); })) std::abort();
  };
  EXPECT_EXIT(abort_later(), testing::KilledBySignal(SIGABRT), "");
}

}  // namespace
}  // namespace offstage::gpu
