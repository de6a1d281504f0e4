#include "support.hpp"

namespace offstage::gpu::test {
namespace {

using Gate = OnDevice;
using Builds = OnLoop;

ASYNC_TEST(Gate, SkipsAPendingDrawAndShowsItOnTheFrameAfterItsBuild) {
  const std::vector scene{stripe(0, red), stripe(1, green), stripe(2, blue)};
  AWAIT(harness.build(scene[0].program));
  AWAIT(harness.build(scene[2].program));
  const std::uint64_t builds = stats().builds;

  Hold hold = harness.hold_next_pipeline().value();
  EXPECT_FALSE(hold.requested());
  for (std::uint64_t frame = 1; frame <= 3; ++frame) {
    AWAIT(harness.frame(scene));
    EXPECT_THAT(AWAIT(columns()), ElementsAre(red, black, blue, black));
    EXPECT_TRUE(hold.requested());
    EXPECT_EQ(stats().builds, builds + 1);
    EXPECT_EQ(stats().pending, 1);
    EXPECT_EQ(stats().skipped, frame);
  }

  hold.release();
  AWAIT(harness.build(scene[1].program));
  AWAIT(harness.frame(scene));
  EXPECT_THAT(AWAIT(columns()), ElementsAre(red, green, blue, black));
  EXPECT_EQ(stats().builds, builds + 1);
  EXPECT_EQ(stats().builds_in_frame, 0);
}

ASYNC_TEST(Gate, SkipsAPendingDispatch) {
  const Buffer count = storage(device(), {0});
  const auto dispatch = [&] {
    Commands commands(device());
    commands.dispatch(counter(count));
    commands.submit();
  };
  AWAIT(run(dispatch));
  EXPECT_THAT(AWAIT(numbers_in(device(), count)), ElementsAre(0));
  AWAIT(harness.build(counter(count).program));
  AWAIT(run(dispatch));
  EXPECT_THAT(AWAIT(numbers_in(device(), count)), ElementsAre(1));
}

ASYNC_TEST(Gate, LogsAFailedPipelineOnceAndNeverRetriesIt) {
  const std::vector scene{stripe(0, red), broken_stripe()};
  AWAIT(harness.build(scene[0].program));
  EXPECT_THAT(OUTCOME(harness.build(scene[1].program)), HasSubstr("no_such_value"));
  const std::uint64_t builds = stats().builds;
  AWAIT(harness.frame(scene));
  EXPECT_THAT(AWAIT(columns()), ElementsAre(red, black, black, black));
  EXPECT_EQ(stats().builds, builds);
  EXPECT_EQ(stats().failed, 1);
}

ASYNC_TEST(Gate, KeysOnTheWholeSpecAndShapeButNotTheLabel) {
  const RenderSpec plain = stripe_spec(0, {1, 0, 0, 1});
  const auto entry = [&](const std::function<void(RenderSpec&, PassShape&)>& change) {
    RenderSpec spec = plain;
    PassShape pass = shape();
    change(spec, pass);
    return device().pipelines().request(Program(spec), pass);
  };
  const Pipeline first = entry([](auto&, auto&) {});
  EXPECT_EQ(entry([](auto& spec, auto&) { spec.label = "another"; }), first);
  EXPECT_EQ(entry([](auto& spec, auto&) { spec.code.insert(0, "\xef\xbb\xbf"); }), first);

  constexpr WGPUBlendComponent add{WGPUBlendOperation_Add, WGPUBlendFactor_One,
                                   WGPUBlendFactor_One};
  const std::vector others{
      entry([](auto& spec, auto&) { spec.code += "\r\n"; }),
      entry([](auto& spec, auto&) { spec.constants["g"] = 1; }),
      entry([](auto& spec, auto&) { spec.vertex_layouts = {{12, {{}}}}; }),
      entry([&](auto& spec, auto&) { spec.colors = {{WGPUBlendState{add, add}}}; }),
      entry([](auto& spec, auto&) { spec.depth.write = false; }),
      entry([](auto&, auto& pass) { pass.colors = {WGPUTextureFormat_RGBA8Unorm}; }),
      entry([](auto&, auto& pass) { pass.depth = WGPUTextureFormat_Undefined; }),
      entry([](auto&, auto& pass) { pass.depth = WGPUTextureFormat_Stencil8; }),
      entry([](auto&, auto& pass) { pass.samples = 1; })};
  for (const Pipeline& other : others) {
    EXPECT_NE(other, first);
    AWAIT(other.built());
  }
}

ASYNC_TEST(Gate, TrimsOnlyWhatNobodyHolds) {
  const std::vector scene{stripe(0, red), stripe(1, green)};
  AWAIT(harness.draw(scene));
  const Pipeline kept = device().pipelines().request(scene[0].program, shape());
  device().pipelines().trim();
  EXPECT_EQ(stats().ready, 1);
  AWAIT(harness.draw(scene));
  EXPECT_THAT(AWAIT(columns()), ElementsAre(red, green, black, black));
}

ASYNC_TEST(Gate, KeepsFramesComingAndCountsWhileAVariantIsAdded) {
  std::vector scene{stripe(0, red)};
  AWAIT(harness.draw(scene));
  const std::size_t ready = stats().ready;
  Hold hold = harness.hold_next_pipeline().value();
  scene.push_back(stripe(1, green));
  scene.push_back(stripe(2, blue));
  AWAIT(harness.frame(scene));
  AWAIT(harness.build(scene[2].program));
  AWAIT(harness.frame(scene));
  EXPECT_THAT(AWAIT(columns()), ElementsAre(red, black, blue, black));
  EXPECT_EQ(stats().ready, ready + 1);
  EXPECT_EQ(stats().pending, 1);
}

ASYNC_TEST(Gate, InWaitingModeGivesTheSameFirstAndHundredthFrame) {
  const std::vector scene{stripe(0, red), stripe(1, green)};
  const Buffer count = storage(device(), {0});
  const Dispatch step = counter(count);
  AWAIT(harness.build(step.program));
  const auto encode = [&](Commands& commands) {
    commands.dispatch(step);
    harness.output().render(commands, harness.canvas(), [&](Pass& pass) {
      for (const Draw& draw : scene) pass.draw(draw);
    });
  };
  AWAIT(submit_when_ready(device(), encode));
  const Image first = AWAIT(harness.read());
  for (int frame = 2; frame <= 100; ++frame) submit_when_ready(device(), encode);
  EXPECT_EQ(AWAIT(harness.read()), first);
  EXPECT_FALSE(is_blank(first));
  // The attempt that lacked a pipeline was not submitted.
  EXPECT_THAT(AWAIT(numbers_in(device(), count)), ElementsAre(100));

  const std::uint64_t skipped = stats().skipped;
  AWAIT(harness.frame({stripe(2, red), stripe(3, green)}));
  EXPECT_TRUE(is_blank(AWAIT(harness.read())));
  EXPECT_EQ(stats().skipped, skipped + 2);
}

ASYNC_TEST(Gate, RecordsABundleOnceItsLastPipelineIsBuilt) {
  Draw indirect = stripe(2, blue);
  indirect.indices = {storage(device(), {0, 1, 2, 3}, WGPUBufferUsage_Index)};
  indirect.indirect = {storage(device(), {4, 1, 0, 0, 0}, WGPUBufferUsage_Indirect)};
  indirect.count = 0;
  RenderSpec strip = stripe_spec(2, {0, 0, 1, 1});
  strip.primitive.strip_index_format = WGPUIndexFormat_Uint32;
  indirect.program = Program(strip);
  Bundle bundle({stripe(0, red), indirect});
  const Draw after = stripe(3, green);
  const auto frame = [&] {
    Commands commands(device());
    harness.output().render(commands, harness.canvas(), [&](Pass& pass) {
      pass.draw(after);
      pass.draw(bundle);
      pass.draw(after);
    });
    commands.submit();
  };
  AWAIT(harness.build(after.program));
  AWAIT(harness.build(bundle.draws()[0].program));
  AWAIT(run(frame));
  EXPECT_FALSE(bundle.recorded());
  EXPECT_THAT(AWAIT(columns()), ElementsAre(red, black, black, green));

  AWAIT(harness.build(indirect.program));
  AWAIT(run(frame));
  EXPECT_TRUE(bundle.recorded());
  EXPECT_THAT(AWAIT(columns()), ElementsAre(red, black, blue, green));
}

ASYNC_TEST(Builds, AndFramesNeverGetEachOthersErrors) {
  std::vector<std::string> log;
  const Device device = AWAIT(Device::request(inbox(), {.log = into(log)}));
  log.clear();
  std::vector<Pipeline> pipelines;
  for (int k = 0; k < 40; ++k) {
    RenderSpec spec = stripe_spec(k, {1, 1, 1, 1});
    if (k % 2 == 1) spec.code += "const wrong = no_such_value;";
    // Inside a frame's own check, where the gate makes its requests.
    device
        .check([&] {
          pipelines.push_back(device.pipelines().request(
              Program(spec), {.colors = {WGPUTextureFormat_RGBA8Unorm}}));
        })
        .then([](const Result<void>& frame) { EXPECT_EQ(outcome(frame), "ok"); });
  }
  const Buffer buffer = storage(device, {0});
  do {
    for (const std::uint64_t size : {0, 3}) {
      const auto frame = co_await device.check([&] {
        Commands commands(device);
        if (size != 0) wgpuCommandEncoderClearBuffer(commands.raw(), buffer, 0, size);
        commands.submit();
      });
      EXPECT_EQ(frame.has_value(), size == 0) << outcome(frame);
      EXPECT_THAT(outcome(frame), testing::Not(HasSubstr("no_such_value")));
    }
    AWAIT(take_turns(1));
  } while (device.pipelines().stats().pending > 0);

  for (std::size_t k = 0; k < pipelines.size(); ++k) {
    EXPECT_THAT(OUTCOME(pipelines[k].built()), HasSubstr(k % 2 == 1 ? "no_such_value" : "ok"));
  }
  EXPECT_EQ(log.size(), 20);
  EXPECT_EQ(device.unchecked_errors(), 0);
}

ASYNC_TEST(Builds, AreDroppedWithTheirDevice) {
  std::optional device = AWAIT(Device::request(inbox(), {.log = nullptr}));
  const Pipeline pipeline = device->pipelines().request(counter({}).program);
  Job<void> built = pipeline.built();
  device.reset();
  EXPECT_EQ((co_await built).error().code, ErrorCode::unavailable);
  AWAIT(take_turns(5));
  EXPECT_EQ(pipeline.state(), PipelineState::failed);
}

}  // namespace
}  // namespace offstage::gpu::test
