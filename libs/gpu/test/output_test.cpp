#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "offstage/gpu/plate.hpp"
#include "support.hpp"

namespace offstage::gpu::test {
namespace {

using Color = std::array<double, 3>;

Draw glow(int column, Color color, double alpha = 1) {
  return {.program = Program(stripe_spec(column, {color[0], color[1], color[2], alpha})),
          .count = 4};
}

double to_srgb(double linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

/// The curve as the manual gives it, and the transfer function.
Color expected(Color color, const ToneCurve& curve) {
  const auto luminance = [&] { return 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2]; };
  const auto scale = [&](double by) {
    for (double& channel : color) channel *= by;
  };
  scale(curve.exposure);
  const double v = luminance() / 0.6;
  scale((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081) /
        luminance());
  scale(1 / std::max(std::ranges::max(color), 1.0));
  const double t = std::clamp((luminance() - 0.72) / 0.28, 0.0, 1.0);
  scale(1 + (curve.headroom - 1) * t * t * (3 - 2 * t));
  for (double& channel : color) channel = to_srgb(std::min<double>(channel, curve.headroom));
  return color;
}

using Post = OnDevice;
using TransferFunction = OnLoop;
using ToneCurves = OnLoop;
using Plates = OnLoop;

ASYNC_TEST(Post, LeavesTheStateAsItWasEvenWhenItFails) {
  Output& output = harness.output();
  output.install_tone_curve().exposure = 0.5;
  const std::vector scene{glow(0, {1, 0.5, 0.25})};
  AWAIT(harness.draw(scene));
  const Image right = AWAIT(harness.read());
  const Output::State before = output.state();

  const auto view = [&](std::uint32_t size, std::uint64_t usage) {
    return make_view(device(),
                     make_texture(device(), {.width = size, .height = size, .usage = usage}));
  };
  const View sampled = view(64, WGPUTextureUsage_TextureBinding);
  const View& canvas = harness.canvas();
  const auto nothing = [](Pass& /*pass*/) {};
  struct Attempt {
    bool succeeds;
    std::function<void(Commands&)> encode;
  };
  const std::vector<Attempt> passes{
      {true, [&](Commands& to) { output.post(to, sampled, canvas); }},
      {true,
       [&](Commands& to) {
         output.render(to, view(8, WGPUTextureUsage_RenderAttachment), nothing);
       }},
      {false, [&](Commands& to) { output.post(to, canvas, canvas); }},
      {false,
       [&](Commands& to) { output.post(to, view(8, WGPUTextureUsage_TextureBinding), canvas); }},
      {false, [&](Commands& to) { output.render(to, sampled, nothing); }},
      {false, [&](Commands& to) { output.render(to, View(), nothing); }},
      {false, [&](Commands& to) {
         output.render(to, canvas, [](Pass&) { throw std::runtime_error("no"); });
       }}};
  for (const auto& [succeeds, encode] : passes) {
    const Result<void> result = co_await run([&] {
      Commands commands(device());
      encode(commands);
      commands.submit();
    });
    EXPECT_EQ(result.has_value(), succeeds) << outcome(result);
    EXPECT_EQ(output.state(), before);
    AWAIT(harness.frame(scene));
    EXPECT_EQ(AWAIT(harness.read()), right);
  }

  output.install_tone_curve().exposure = 0.25;
  EXPECT_NE(output.state(), before);
  AWAIT(harness.frame(scene));
  EXPECT_NE(AWAIT(harness.read()), right);
}

ASYNC_TEST(Post, DrawsTheSceneOnceWithFourSamplesInHalfFloats) {
  int scenes = 0;
  Commands commands(device());
  harness.output().render(commands, harness.canvas(), [&](Pass& pass) {
    ++scenes;
    EXPECT_EQ(pass.shape(),
              (PassShape{{WGPUTextureFormat_RGBA16Float}, WGPUTextureFormat_Depth24Plus, 4}));
  });
  EXPECT_EQ(scenes, 1);

  RenderSpec half_covered = stripe_spec(0, {1, 1, 1, 1});
  half_covered.sample_mask = 3;
  AWAIT(harness.draw({{.program = Program(half_covered), .count = 4}}));
  EXPECT_NEAR(AWAIT(columns())[0][0], 255 * to_srgb(0.5), 1);
}

ASYNC_TEST(Post, GivesBlackForAlphaZeroAndOpaqueBlackForAnEmptyFrame) {
  EXPECT_EQ(AWAIT(columns())[0], Pixel());
  AWAIT(harness.frame({}));
  EXPECT_THAT(AWAIT(columns()), testing::Each(black));
  EXPECT_TRUE(is_blank(AWAIT(harness.read())));

  AWAIT(harness.draw({glow(0, {1, 1, 1}, 0), glow(1, {1, 0, 0}, 0.2), glow(2, {1, 0, 0})}));
  EXPECT_THAT(AWAIT(columns()), ElementsAre(Pixel(), Pixel{51, 0, 0, 51}, red, black));
}

ASYNC_TEST(TransferFunction, IsAppliedOnceWhateverTheCanvas) {
  for (const auto format : {WGPUTextureFormat_BGRA8Unorm, WGPUTextureFormat_RGBA8UnormSrgb,
                            WGPUTextureFormat_RGBA16Float, WGPUTextureFormat_RGBA32Float}) {
    Harness harness = AWAIT(Harness::open(inbox(), {.format = format, .output = {.samples = 1}}));
    AWAIT(harness.draw({glow(0, {0.2, 0, 1})}));
    const Pixel pixel = pixel_at(AWAIT(harness.read()), 8, 8);
    EXPECT_NEAR(pixel[0], 255 * to_srgb(0.2), 1) << name_of(format);
    EXPECT_EQ(pixel[2], 255);
  }
}

ASYNC_TEST(ToneCurves, AreInstalledOnceAndDifferOnlyInTheHighlights) {
  Harness harness = AWAIT(Harness::open(inbox(), {.format = WGPUTextureFormat_RGBA32Float}));
  const std::array<Color, 4> colors{
      {{0.125, 0.0625, 0.03125}, {1.5, 1.5, 1.25}, {8, 0.5, 0}, {40, 40, 40}}};
  std::vector<Draw> scene;
  scene.reserve(colors.size());
  for (const Color& color : colors) scene.push_back(glow(static_cast<int>(scene.size()), color));
  const auto shown = [&](const Inbox& /*inbox*/, ToneCurve curve) -> Job<std::vector<Color>> {
    AWAIT(harness.draw(scene));
    std::vector<Color> seen;
    for (std::uint32_t column = 0; column < 4; ++column) {
      const auto pixel = AWAIT(harness.read({16 * column, 0, 1, 1})).rgba32f().value();
      seen.push_back({pixel[0], pixel[1], pixel[2]});
      EXPECT_THAT(seen.back(),
                  testing::Pointwise(testing::DoubleNear(1e-3), expected(colors[column], curve)));
    }
    co_return seen;
  };

  ToneCurve& controls = harness.output().install_tone_curve(1);
  controls.exposure = 0.5;
  const std::vector<Color> standard = AWAIT(shown(inbox(), {0.5, 1}));
  const std::uint64_t builds = harness.device().pipelines().stats().builds;

  EXPECT_EQ(&harness.output().install_tone_curve(2), &controls);
  EXPECT_EQ(controls, (ToneCurve{0.5, 2}));
  const std::vector<Color> extended = AWAIT(shown(inbox(), {0.5, 2}));
  EXPECT_EQ(harness.device().pipelines().stats().builds, builds);
  for (const int dim : {0, 1, 2}) EXPECT_EQ(extended[dim], standard[dim]);
  EXPECT_LE(standard[3][0], 1);
  EXPECT_GT(extended[3][0], 1.3);
}

ASYNC_TEST(Plates, MatchOurOwnAndCatchAChange) {
  Harness harness = AWAIT(Harness::open(inbox(), {.width = 96, .height = 64}));
  ToneCurve& curve = harness.output().install_tone_curve();
  // Slanted edges that cut through each other, in light from black to 16 times white.
  const RenderSpec blades{.code = R"(
struct Varying { @builtin(position) at: vec4f, @location(0) light: vec3f }
@vertex fn vertex(@builtin(vertex_index) i: u32, @builtin(instance_index) blade: u32) -> Varying {
  var corners = array(vec3f(-0.875, -0.75, 0.1), vec3f(0.9375, -0.25, 0.9), vec3f(-0.25, 0.875, 0.5));
  var flips = array(vec2f(1, 1), vec2f(-1, 0.875), vec2f(0.75, -1));
  var hues = array(vec3f(1, 0.25, 0.05), vec3f(0.05, 0.4, 1), vec3f(0.3, 1, 0.2));
  return Varying(vec4f(corners[i].xy * flips[blade], corners[i].z + 0.02 * f32(blade), 1),
                 hues[blade] * f32(i * i) + 0.05);
}
@fragment fn fragment(in: Varying) -> @location(0) vec4f { return vec4f(in.light * in.light, 1); })"};
  const std::vector scene{Draw{.program = Program(blades), .instances = 3}};
  const std::string plate = plates_folder() + "/blades.png";
  // The plate is lavapipe's. Other rasterisers round otherwise, most of all where depths cross.
  const bool is_lavapipe = harness.device().adapter().name.starts_with("llvmpipe");
  const Tolerance tolerance = is_lavapipe ? Tolerance{1, 0} : Tolerance{2, 96 * 64 / 100};
  AWAIT(harness.draw(scene));
  AWAIT(check_plate(inbox(), AWAIT(harness.read()), plate, tolerance, testing::TempDir()));

  curve.exposure = 1.1F;
  AWAIT(harness.draw(scene));
  const Image brighter = AWAIT(harness.read());
  const std::string message =
      OUTCOME(check_plate(inbox(), brighter, plate, tolerance, testing::TempDir()));
  EXPECT_THAT(message, HasSubstr("pixels differ, by up to"));
  EXPECT_THAT(message, testing::ContainsRegex("see .*blades.difference.png"));
  EXPECT_THAT(OUTCOME(check_plate(inbox(), brighter, plates_folder() + "/none.png", {},
                                  testing::TempDir())),
              HasSubstr("cannot read"));
}

ASYNC_TEST(Plates, CountAndMarkThePixelsThatDiffer) {
  const auto image = [](std::initializer_list<int> levels) {
    Image made{.width = static_cast<std::uint32_t>(levels.size() / 4), .height = 1};
    for (const int level : levels) made.texels.push_back(static_cast<std::byte>(level));
    return made;
  };
  const Image plate = image({90, 90, 90, 255, 90, 90, 90, 255});
  const Difference found = compare(image({92, 90, 90, 255, 90, 90, 50, 255}), plate, 2).value();
  EXPECT_EQ(found.pixels, 1);
  EXPECT_EQ(found.largest, 40);
  EXPECT_EQ(found.picture, image({30, 30, 30, 255, 148, 0, 0, 255}));
  EXPECT_EQ(outcome(compare(image({0, 0, 0, 0}), plate)), "the image is 1 by 1, and not 2 by 1");
  co_return;
}

}  // namespace
}  // namespace offstage::gpu::test
