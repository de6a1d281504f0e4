#include <algorithm>
#include <stdexcept>

#include "offstage/job.hpp"
#include "offstage/promise.hpp"
#include "offstage/source.hpp"
#include "support.hpp"

namespace offstage::gpu::test {
namespace {

using Harnessed = OnDevice;
using Devices = OnLoop;
using Names = OnLoop;

ASYNC_TEST(Harnessed, HoldsAreArmedOneAtATimeAndNeverLeak) {
  Hold unused = harness.hold_next_pipeline().value();
  EXPECT_EQ(outcome(harness.hold_next_pipeline()), "a hold is armed already");
  unused.release();
  AWAIT(harness.build(stripe(0, red).program));

  const Hold disposed = harness.hold_next_pipeline().value();
  harness.dispose();
  AWAIT(harness.build(stripe(1, red).program));
  EXPECT_FALSE(unused.requested() || disposed.requested());

  const Hold used = harness.hold_next_pipeline().value();
  const Pipeline held = device().pipelines().request(stripe(2, red).program, shape());
  AWAIT(harness.build(stripe(3, red).program));
  EXPECT_EQ(held.state(), PipelineState::pending);
  harness.dispose();
  AWAIT(held.built());
}

ASYNC_TEST(Harnessed, ABadShaderFailsItsOwnOperationAlone) {
  const std::string message = OUTCOME(harness.draw({broken_stripe()}));
  EXPECT_THAT(message, HasSubstr("no_such_value"));
  EXPECT_THAT(message, HasSubstr(":8:15")) << "its line and column";
  AWAIT(harness.draw({stripe(0, red)}));
}

ASYNC_TEST(Harnessed, AnOperationFailsInThreeWaysAndLeavesNoEcho) {
  const auto mistake = [&] {
    Commands commands(device());
    wgpuCommandEncoderClearBuffer(commands.raw(), storage(device(), {0}), 0, 8);
    commands.submit();
  };
  const std::function<void(int)> on_later_turns = [&](int count) {
    next_turn(inbox()).then([&, count](const Result<void>& /*turn*/) {
      make_buffer(device(), {.label = "late " + std::to_string(count)});
      if (count > 1) on_later_turns(count - 1);
    });
  };
  EXPECT_EQ(OUTCOME(run([] { throw std::runtime_error("its own"); })), "its own");
  AWAIT(run([] {}));
  EXPECT_FALSE(co_await run(mistake));
  AWAIT(run([] {}));
  EXPECT_THAT(OUTCOME(run([&] { on_later_turns(8); })), HasSubstr("late 8"));
  AWAIT(run([] {}));

  mistake();
  EXPECT_FALSE(co_await run([] {})) << "what no operation has taken does land on the next";
  EXPECT_GT(device().unchecked_errors(), 8);
}

ASYNC_TEST(Harnessed, ReadsRegionsWithNoPaddingAndRowZeroOnTop) {
  constexpr std::uint64_t usage = WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst;
  const Texture texture = make_texture(device(), {.format = WGPUTextureFormat_R8Uint,
                                                  .width = 10,
                                                  .height = 6,
                                                  .layers = 2,
                                                  .usage = usage,
                                                  .mip_levels = 2});
  std::vector<std::uint8_t> texels(15);
  std::ranges::generate(texels, [next = 0]() mutable { return next++; });
  AWAIT(run([&] {
    write_texture(device(), texture, std::as_bytes(std::span(texels)),
                  {.layer = 1, .mip_level = 1});
  }));
  const auto read = [&](const Region& region) { return read_texture(device(), texture, region); };
  const Image corner = AWAIT(read({.x = 3, .y = 1, .layer = 1, .mip_level = 1}));
  EXPECT_THAT(corner.texels, ElementsAre(std::byte{8}, std::byte{9}, std::byte{13}, std::byte{14}));
  EXPECT_THAT(outcome(corner.rgba8()), HasSubstr("r8uint"));
  for (const Region& outside : {Region{.x = 10},
                                {.y = 1, .height = 6},
                                {.x = 1, .width = ~0U},
                                {.layer = 2},
                                {.mip_level = 40}}) {
    EXPECT_EQ(OUTCOME(read(outside)), "the region lies outside its texture");
  }

  RenderSpec top = stripe_spec(0, {1, 0, 0, 1});
  top.code.replace(top.code.find("* 2 - 1"), 7, "");
  AWAIT(harness.draw({{.program = Program(top), .count = 4}}));
  const Image image = AWAIT(harness.read());
  EXPECT_EQ(pixel_at(image, 0, 0), red);
  EXPECT_EQ(pixel_at(image, 0, 63), black);
}

ASYNC_TEST(Harnessed, SamplesTexturesAndReadsVertexBuffers) {
  const Texture texture =
      make_texture(device(), {.usage = WGPUTextureUsage_CopyDst | WGPUTextureUsage_TextureBinding});
  write_texture(device(), texture, std::as_bytes(std::span<const std::uint8_t>({0, 255, 0, 255})));
  const RenderSpec spec{.code = R"(
@group(0) @binding(0) var smooth_: sampler;
@group(2) @binding(1) var picture: texture_2d<f32>;
@vertex fn vertex(@location(3) at: vec2u) -> @builtin(position) vec4f { return vec4f(vec2f(at) - 1, 0, 1); }
@fragment fn fragment() -> @location(0) vec4f { return textureSample(picture, smooth_, vec2f()); })",
                        .vertex_layouts = {{8, {{WGPUVertexFormat_Uint32x2, 0, 3}}}}};
  const Sampler sampler = make_sampler(device(), {.magnify = WGPUFilterMode_Linear,
                                                  .minify = WGPUFilterMode_Linear,
                                                  .mipmap = WGPUMipmapFilterMode_Linear,
                                                  .anisotropy = 4});
  const Draw draw{Program(spec),
                  {{0, 0, sampler}, {2, 1, make_view(device(), texture)}},
                  {{storage(device(), {9, 9, 0, 0, 2, 0, 0, 2}, WGPUBufferUsage_Vertex), 8}}};
  AWAIT(harness.draw({draw}));
  EXPECT_THAT(AWAIT(columns()), ElementsAre(green, green, black, black));
  EXPECT_FALSE(co_await run([&] { make_sampler(device(), {.anisotropy = 4}); }))
      << "so it is not dropped";
}

ASYNC_TEST(Harnessed, DispatchesIndirectlyAndTimesPasses) {
  EXPECT_TRUE(device().has(WGPUFeatureName_TimestampQuery));
  const Buffer count = storage(device(), {0});
  const Buffer times = storage(device(), {0, 0, 0, 0}, WGPUBufferUsage_QueryResolve);
  const QuerySet queries = make_timestamps(device(), 2);
  Dispatch dispatch = counter(count);
  dispatch.indirect = {storage(device(), {0, 2, 3, 4}, WGPUBufferUsage_Indirect), 4};
  AWAIT(submit_when_ready(device(), [&](Commands& commands) {
    if (!commands.dispatch(dispatch, {queries})) return;
    wgpuCommandEncoderResolveQuerySet(commands.raw(), queries, 0, 2, times, 0);
  }));
  EXPECT_THAT(AWAIT(numbers_in(device(), count)), ElementsAre(24));
  EXPECT_THAT(AWAIT(numbers_in(device(), times)), testing::Not(testing::Each(0)));
  EXPECT_GT(device().timestamp_period(), 0);
}

ASYNC_TEST(Devices, SayWhatTheyAre) {
  std::vector<std::string> log;
  const DeviceOptions options{
      .features = {WGPUFeatureName_TimestampQuery, WGPUFeatureName_Undefined}, .log = into(log)};
  const Device device = AWAIT(Device::request(inbox(), options));
  std::printf("adapter: %s, %s\n", device.adapter().name.c_str(), device.adapter().backend.c_str());
  EXPECT_THAT(device.features(), ElementsAre(WGPUFeatureName_TimestampQuery));
  EXPECT_GE(device.limits().maxBindGroups, 4);
  const auto hardware = co_await Device::request(inbox(), {.software = false});
  if (device.adapter().software()) {
    EXPECT_THAT(log, ElementsAre(HasSubstr("only the software adapter " + device.adapter().name)));
    EXPECT_EQ(hardware.error().code, ErrorCode::unavailable);
  } else {
    EXPECT_THAT(log, IsEmpty());
    must(hardware);
  }
  EXPECT_FALSE(co_await Device::request(inbox(), {.builders = -1}));
}

ASYNC_TEST(Devices, ReportALossOnceAndCanBeReplaced) {
  std::vector<std::string> reasons;
  const auto on_lost = [&](const std::string& reason) { reasons.push_back(reason); };
  const Device device = AWAIT(Device::request(inbox(), {.log = nullptr, .on_lost = on_lost}));
  const Buffer old = storage(device, {0});
  const Pipeline pending = device.pipelines().request(counter(old).program);
  EXPECT_EQ(device.lost(), std::nullopt);
  device.lose("unplugged");
  device.lose("again");
  Commands(device).submit();
  const auto code = [](const auto& result) { return result.error().code; };
  EXPECT_EQ(code(co_await pending.built()), ErrorCode::unavailable);
  EXPECT_EQ(code(co_await device.idle()), ErrorCode::unavailable);
  EXPECT_EQ(code(co_await read_buffer(device, old)), ErrorCode::unavailable);
  EXPECT_EQ(code(co_await submit_when_ready(device, [](Commands&) {})), ErrorCode::unavailable);
  AWAIT(take_turns(3));
  EXPECT_THAT(reasons, ElementsAre("unplugged"));
  EXPECT_EQ(device.lost(), "unplugged");

  Harness next = AWAIT(Harness::open(inbox()));
  EXPECT_FALSE(co_await next.dispatch(counter(old)));
  const Buffer fresh = storage(next.device(), {0});
  AWAIT(next.dispatch(counter(fresh)));
  EXPECT_THAT(AWAIT(numbers_in(next.device(), fresh)), ElementsAre(1));
}

ASYNC_TEST(Harnessed, ALossThatNobodyHasAnnouncedIsFoundAndAbortsNothing) {
  const std::vector scene{stripe(0, red)};
  AWAIT(harness.draw(scene));
  const Buffer count = storage(device(), {0});
  wgpuDeviceDestroy(device().raw());
  Bundle bundle(scene);
  Commands commands(device());
  harness.output().render(commands, harness.canvas(), [&](Pass& pass) { pass.draw(bundle); });
  commands.submit();
  EXPECT_FALSE(co_await read_buffer(device(), count));
  while (!device().lost()) AWAIT(take_turns(1));
  EXPECT_EQ((co_await harness.draw({stripe(1, green)})).error().code, ErrorCode::unavailable);
}

/// Answers with its own kind.
struct Answering {
  std::string name;
  Inbox inbox;
  Result<void> opened{};

  std::string_view kind() const { return name; }
  bool available() const { return opened.has_value(); }
  std::string unavailable_reason() const { return opened.error().message; }
  Job<std::string> submit(int /*request*/) const {
    Job<std::string> job;
    Promise(inbox, job).settle(name);
    return job;
  }
};

/// Who answers, and why the GPU did not.
Job<std::string> ask_the_best_source(const Inbox& inbox) {
  const auto device = co_await Device::request(inbox, {.log = nullptr});
  SourceChain<int, std::string> chain(inbox);
  chain.add(Answering{"gpu", inbox, device.transform([](const Device&) {})});
  chain.add(Answering{"cpu", inbox});
  const std::string answer = AWAIT(chain.submit(0));
  if (device) co_return answer;
  co_return answer + ", " + std::string(to_string(device.error().code)) + ", " +
      chain.fallbacks().at(0).reason;
}

ASYNC_TEST(Devices, WithNoAdapterLeaveTheCpuToAnswerAndSayWhy) {
  AWAIT(expect_with_no_adapter(inbox(), ask_the_best_source,
                               "cpu, unavailable, there is no WebGPU adapter"));
  EXPECT_EQ(AWAIT(ask_the_best_source(inbox())), "gpu");
}

ASYNC_TEST(Names, AreWebGpus) {
  EXPECT_EQ(name_of(WGPUTextureFormat_Depth24PlusStencil8), "depth24plus-stencil8");
  EXPECT_EQ(named<WGPUBlendFactor>("one-minus-src-alpha"), WGPUBlendFactor_OneMinusSrcAlpha);
  EXPECT_EQ(named<WGPUVertexFormat>("unorm8x4"), WGPUVertexFormat_Unorm8x4);
  EXPECT_EQ(name_of(WGPUTextureFormat_Undefined), "");
  EXPECT_EQ(named<WGPUCullMode>(""), std::nullopt);
  co_return;
}

}  // namespace
}  // namespace offstage::gpu::test
