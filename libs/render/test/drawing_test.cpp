// What each part of a graph does to the pixels.

#include <cstring>

#include "typed.hpp"

namespace test {
namespace {

using Drawing = Typed;
using Bytes = std::vector<std::uint8_t>;

/// Paints instance 0 red, 1 green and 2 blue.
RenderPipeline primaries(std::string format = "canvas") {
  return covering("primaries", "",
                  "var color = vec4f(0, 0, 0, 1); color[instance] = 1; return color;",
                  std::move(format));
}

/// A pass of `primaries` that keeps what is there.
Pass painting(std::string id, std::uint32_t primary, std::string target = "canvas") {
  return {.id = std::move(id),
          .pipeline = "primaries",
          .color = {{.resource = std::move(target), .load = "load"}},
          .draw = {.first_instance = primary}};
}

/// `viewer`, after these passes have drawn.
Graph painted(const TextureSpec& image, const std::vector<Pass>& passes,
              const std::string& type = "texture_2d<f32>",
              const std::string& load = "textureLoad(image, at, 0)") {
  Graph graph = viewer(image, type, load);
  graph.pipelines.render.push_back(primaries(image.format));
  graph.passes.insert_range(graph.passes.begin(), passes);
  return graph;
}

TEST_F(Drawing, IndexedInstancesMeetTheDepthTest) {
  published<float>("corners", {9, 9, 0, -1, 1, -1, 0, 1, 1, 1});
  published<std::uint16_t>("indices", {0, 0, 9, 0, 1, 2, 2, 1, 3});
  // The first column, the count of columns, the depth, and the primary colour.
  published<Color>("boxes", {{0, 2, 0.5, 0}, {1, 2, 0.25, 1}, {0, 4, 0.75, 2}});
  const RenderPipeline boxes{.id = "boxes",
                             .code = R"(
struct Out { @builtin(position) at: vec4f, @location(0) color: vec4f }
@vertex fn vertex(@location(0) corner: vec2f, @location(1) box: vec4f) -> Out {
  let color = vec4f(vec3f(vec3f(0, 1, 2) == box.www), 1);
  return Out(vec4f((box.x + corner.x * box.y) / 2 - 1, corner.y, box.z, 1), color);
}
@fragment fn fragment(in: Out) -> @location(0) vec4f { return in.color; })",
                             .vertex = {.buffers = {{8, "vertex", {{"float32x2", 0, 0}}},
                                                    {16, "instance", {{"float32x4", 0, 1}}}}},
                             .fragment = {.targets = {{}}},
                             .depth_stencil = DepthStencil{"depth24plus-stencil8"}};
  Graph graph{"boxes",
              {{{"corners", "corners", {"vertex"}},
                {"indices", "indices", {"index"}},
                {"boxes", "boxes", {"vertex"}}},
               {{"depth", "depth24plus-stencil8", {}, {"render"}}}},
              {{boxes}}};
  for (std::uint32_t i = 0; i < 3; ++i) {
    const char* const load = i == 0 ? "clear" : "load";
    graph.passes.push_back(
        {.id = std::to_string(i),
         .pipeline = "boxes",
         .color = {{.clear = {1, 1, 1}, .load = load}},
         .depth = DepthAttachment{.resource = "depth", .load = load},
         .vertex_buffers = {{1, "boxes"}, {0, "corners"}},
         .index_buffer = IndexBuffer{"indices", "uint16", 4},
         .draw = {.indices = 6, .first_index = 1, .base_vertex = 1, .first_instance = i}});
  }
  EXPECT_EQ(show(graph), "rggb");
  graph.passes[0].depth->clear = 0.6F;
  EXPECT_EQ(show(graph), "rggw");
  graph.pipelines.render[0].primitive.cull_mode = "front";
  EXPECT_EQ(show(graph), "wwww");
}

TEST_F(Drawing, ComputeFeedsIndirectCallsAndItsWritesPersist) {
  // A draw, whose first instance the shader advances, and behind it a dispatch.
  const Rows call = published<std::uint32_t>("call", {3, 1, 0, 0});
  published<std::uint32_t>("groups", {0, 1, 1, 1});
  Graph graph{
      "indirect",
      {{{"call", "call", {"storage", "indirect"}, "loadout"}, {"groups", "groups", {"indirect"}}}},
      {{primaries()}, {{"advance", R"(@group(0) @binding(0) var<storage, read_write> call: vec4u;
                               @compute @workgroup_size(1) fn main() { call.w += 1; })"}}},
      {painting("draw", 0),
       {.id = "advance",
        .type = "compute",
        .pipeline = "advance",
        .bindings = {{0, 0, "call"}},
        .dispatch = {0, 0, 0},
        .indirect = Indirect{"groups", 4}}}};
  graph.passes[0].after = {"advance"};
  graph.passes[0].indirect = Indirect{"call"};
  EXPECT_EQ(show(graph), "gggg");
  ASSERT_TRUE(renderer.create_rows({"groups", 9}).get());
  ASSERT_TRUE(renderer.resize({2, 1}).get());
  EXPECT_EQ(frame(), "bb") << "neither growth elsewhere nor a resize refills it";

  std::uint32_t first_instance = 0;
  std::memcpy(&first_instance, renderer.read_buffer("call", 12).get()->data(), 4);
  EXPECT_EQ(first_instance, 2);
  renderer.sync_rows(call, 0, 1);
  EXPECT_EQ(frame(), "gg");
  EXPECT_EQ(show(graph), "gg") << "a switch refills a buffer that it reuses";
  graph.resources.buffers[0].sync = "frame";
  EXPECT_EQ(show(graph), "gg");
  EXPECT_EQ(frame(), "gg");
}

TEST_F(Drawing, ShadersCanBindTheSignals) {
  Graph graph = columns();
  graph.resources.buffers[0].array = "signals";
  ASSERT_TRUE(renderer.set_fps(1).get());
  graph.pipelines.render[0] = covering("paint", "@group(0) @binding(0) var<storage> clock: vec4f;",
                                       "return vec4f(clock.y % 256, clock.w, 0, 255) / 255;");
  ASSERT_TRUE(renderer.show(graph).get());
  const auto tick = static_cast<std::uint8_t>(static_cast<int>(renderer.signals().frame_count) + 1);
  ASSERT_TRUE(renderer.resize({1, 1}).get());
  EXPECT_EQ(pixels(), (Bytes{tick, 1, 0, 255}));
}

TEST_F(Drawing, BlendsAndMasks) {
  Graph graph{"blend", {}, {{primaries()}}, {painting("a", 0), painting("b", 1)}};
  graph.passes[0].color[0] = {.clear = {0, 0, 1}};
  EXPECT_EQ(show(graph), "gggg");
  ColorTarget& target = graph.pipelines.render[0].fragment.targets[0];
  target.blend = Blend{.color = {"one", "one", "add"}};
  EXPECT_EQ(show(graph), "wwww");
  target.write_mask = 2;
  EXPECT_EQ(show(graph), "cccc");
}

TEST_F(Drawing, AViewportOrScissorLastsForItsPass) {
  Graph graph{"panes",
              {},
              {{primaries()}},
              {painting("a", 0), painting("b", 1), painting("c", 2), painting("d", 0)}};
  graph.passes[0].scissor = Scissor{0, 0, 1, 1};
  graph.passes[2].viewport = Viewport{1, 0, 1, 1};
  graph.passes[3].scissor = Scissor{3, 0, 100, 100};
  EXPECT_EQ(show(graph), "gbgr");
  ASSERT_TRUE(renderer.resize({2, 2}).get());
  EXPECT_EQ(frame(), "gbgg");
}

TEST_F(Drawing, MultisamplesResolveToTheCanvasOrATexture) {
  Graph graph =
      painted({"", "rgba8unorm", {}, {"render", "sampled"}}, {painting("half", 0, "many")});
  graph.resources.textures.push_back({"many", "rgba8unorm", {}, {"render"}, 1, 4});
  graph.pipelines.render[1].multisample = {.count = 4, .mask = 0b0011};
  graph.passes[0].color[0] = {.resource = "many", .store = "discard", .resolve = "image"};
  ASSERT_EQ(show(graph), "????");
  EXPECT_NEAR(pixels()[0], 127.5, 1);

  graph.passes = {graph.passes[0]};
  graph.passes[0].color[0].resolve = "canvas";
  graph.pipelines.render[1].multisample.mask = 0b0001;
  ASSERT_EQ(show(graph), "????");
  EXPECT_NEAR(pixels()[0], 64, 1);
}

TEST_F(Drawing, OnlyTexturesThatAreNotTransientOutliveASwitch) {
  for (const bool transient : {true, false}) {
    TextureSpec image{"", "rgba8unorm", {}, {"render", "sampled"}, 1, 1, "2d", transient};
    EXPECT_EQ(show(painted(image, {painting("fill", 1, "image")})), "gggg");
    EXPECT_EQ(show(viewer(image)), transient ? "...." : "gggg");
    image.usage.emplace_back("copySrc");
    EXPECT_EQ(show(viewer(image)), "....");
  }
}

TEST_F(Drawing, SharedMemoryShowsNoOtherTexturesPicture) {
  const TextureSpec other{"other", "rgba8unorm", {}, {"render", "sampled"}};
  Graph graph = painted(other, {painting("first", 2, "other"), painting("second", 1, "image")});
  graph.resources.textures.push_back(other);
  graph.passes[0].color[0].load = "clear";
  graph.passes[1].scissor = Scissor{0, 0, 1, 1};
  EXPECT_EQ(show(graph), "g...");
  EXPECT_EQ(counters().textures, 2);

  graph.passes[1].color[0].load = "clear";
  EXPECT_EQ(show(graph), "g...");
  EXPECT_EQ(counters().textures, 3) << "one serves both";

  Graph later = viewer(other);
  later.resources.textures[0].id = later.passes[0].bindings[0].resource = "other";
  later.resources.textures[0].transient = false;
  EXPECT_EQ(show(later), "....");
}

TEST_F(Drawing, UploadedTexturesThatAreDeclaredAlikeKeepTheirOwnTexels) {
  Graph graph = viewer({"", "rgba32float", {}, {"sampled", "copyDst"}});
  graph.resources.textures.push_back(graph.resources.textures[0]);
  graph.passes.push_back(graph.passes[0]);
  graph.resources.textures[1].id = graph.passes[1].id = graph.passes[1].bindings[0].resource =
      "other";
  graph.passes[1].color[0].load = "load";
  graph.passes[1].scissor = Scissor{2, 0, 2, 1};
  ASSERT_EQ(upload({"image", 4, 1}, std::vector(4, red)), "ok");
  ASSERT_EQ(upload({"other", 4, 1}, std::vector(4, green)), "ok");
  EXPECT_EQ(show(graph), "rrgg");
}

TEST_F(Drawing, SeveralUploadsInOneRequestStopAtTheFirstThatIsRefused) {
  ASSERT_EQ(show(viewer({"", "r8unorm", {}, {"sampled", "copyDst"}})), "....");
  const auto at = [](std::uint32_t x) { return Upload{"image", 1, 1, Bytes{255}, x}; };
  std::array uploads{at(0), at(2), at(4), at(3)};
  EXPECT_EQ(code_of(renderer.upload_all(uploads).get()), "TEXTURE");
  EXPECT_EQ(frame(), "r.r.");
}

TEST_F(Drawing, UploadsAreKeptUntilCoveredOrDeleted) {
  const Graph graph = viewer({"", "r8unorm", {}, {"sampled", "copyDst"}});
  EXPECT_EQ(upload({"image", 3, 1}, Bytes{255, 255, 255}), "ok");
  EXPECT_EQ(show(graph), "rrr.");
  EXPECT_EQ(upload({"image", 1, 1, {}, 1}, Bytes{0}), "ok");
  EXPECT_EQ(upload({"image", 1, 1, {}, 4}, Bytes{0}),
            R"(texture "image": 1 by 1 texels at 4, 0 do not fit its level 0, which is 4 by 1)");
  EXPECT_EQ(upload({"image", 2, 1}, Bytes{0}),
            R"(texture "image": that many texels of r8unorm take 2 bytes, and not 1)");
  EXPECT_EQ(upload({"image", 1, 1, {}, 0, 0, 1}, Bytes{0}),
            R"(texture "image": it has no layer 1)");
  EXPECT_EQ(frame(), "r.r.");
  EXPECT_EQ(show(graph), "r.r.");
  ASSERT_TRUE(renderer.resize({6, 1}).get());
  EXPECT_EQ(frame(), "r.r...");

  renderer.delete_texture("image");
  EXPECT_EQ(frame(), "r.r...");
  EXPECT_EQ(show(graph), "......");
}

TEST_F(Drawing, SmallUploadsAreLimitedUnlessTheyFallInsideALargeOne) {
  const auto dab = [&](std::uint32_t i) {
    return upload({"image", 1, 1, {}, i % 100, i / 100}, Bytes{0});
  };
  for (std::uint32_t i = 0; i < 4096; ++i) ASSERT_EQ(dab(i), "ok");
  EXPECT_EQ(dab(7), "ok");
  EXPECT_NE(dab(4096).find("at most 4096 uploads"), std::string::npos);

  ASSERT_EQ(upload({"image", 100, 100}, Bytes(10'000, 255)), "ok");
  for (std::uint32_t i = 1; i < 10'000; i += 2) ASSERT_EQ(dab(i), "ok");
  ASSERT_EQ(upload({"image", 2, 2, {}, 2, 98}, Bytes{255, 255, 0, 255}), "ok");
  EXPECT_EQ(show(viewer({"", "r8unorm", {100, 100}, {"sampled", "copyDst"}}, "texture_2d<f32>",
                        "textureLoad(image, vec2(at.x, 99), 0)")),
            "r..r");
}

TEST_F(Drawing, InstancesAreNumberedInAllThirtyTwoBits) {
  Graph graph{
      "ids",
      {},
      {{covering("id", "", "return vec4f(0, f32(instance == 0x80000001u), 0, 1);")}},
      {{.id = "draw", .pipeline = "id", .color = {{}}, .draw = {.first_instance = 0x80000001}}}};
  EXPECT_EQ(show(graph), "gggg");
}

TEST_F(Drawing, AKeptTextureGetsItsMipsOnceTheyAreAskedFor) {
  Graph graph = viewer({"", "r8unorm", {2, 1}, {"sampled", "copyDst", "render"}, 2, 1, "2d", false},
                       "texture_2d<f32>", "textureLoad(image, vec2(0), 1)");
  ASSERT_EQ(upload({"image", 2, 1}, Bytes{255, 255}), "ok");
  EXPECT_EQ(show(graph), "....");
  graph.resources.textures[0].generate_mips = true;
  EXPECT_EQ(show(graph), "rrrr");
}

TEST_F(Drawing, ViewsGiveCubesLayersAndLevels) {
  const TextureSpec cube{"", "rgba16float", {2, 2, 6}, {"sampled", "copyDst", "render"}, 2};
  const std::vector<std::uint16_t> yellow{0x3C00, 0x3C00, 0, 0x3C00};
  ASSERT_EQ(upload({"image", 1, 1, {}, 0, 0, 0, 1}, yellow), "ok");
  Pass fill = painting("fill", 2, "image");
  fill.color[0].view = View{.base_mip_level = 1, .base_array_layer = 2};

  Graph graph = painted(cube, {fill}, "texture_cube<f32>; @group(0) @binding(1) var s: sampler",
                        "textureSampleLevel(image, s, vec3f(vec3u(0, 1, 2) == at.xxx % 3), 0)");
  graph.resources.samplers = {{"nearest"}};
  graph.passes[1].bindings.push_back({0, 1, "nearest"});
  graph.passes[1].bindings[0].view = View{.dimension = "cube", .base_mip_level = 1};
  EXPECT_EQ(show(graph), "yb.y");
  EXPECT_EQ(
      show(painted(cube, {fill}, "texture_2d_array<f32>", "textureLoad(image, vec2(0), at.x, 1)")),
      "y.b.");
}

TEST_F(Drawing, MipsFollowUploads) {
  const auto last_level = [](const char* format, int width) {
    return viewer(
        {"", format, {width, 1}, {"sampled", "copyDst", "render"}, 0, 1, "2d", true, true},
        "texture_2d<f32>", "textureLoad(image, vec2(0), textureNumLevels(image) - 1)");
  };
  ASSERT_EQ(upload({"image", 5, 1}, std::vector<float>{0, 0, 0, 0, 1}), "ok");
  ASSERT_EQ(show(last_level("r32float", 5)), "????");
  EXPECT_EQ(pixels()[0], 51) << "an odd size loses no texel";
  ASSERT_EQ(upload({"image", 1, 1}, std::vector<float>{2}), "ok");
  EXPECT_EQ(pixels()[0], 153);

  renderer.delete_texture("image");
  ASSERT_EQ(upload({"image", 2, 1}, Bytes{255, 0, 0, 255, 0, 0, 0, 255}), "ok");
  ASSERT_EQ(show(last_level("rgba8unorm-srgb", 2)), "????");
  EXPECT_NEAR(pixels()[0], 127.5, 1.5) << "half the light";
}

TEST_F(Drawing, AMipmapPassFillsLevelsInEachFrame) {
  Pass fill = painting("fill", 1, "image");
  fill.color[0].view = View();
  fill.scissor = Scissor{0, 0, 1, 1};
  ASSERT_EQ(show(painted({"", "rgba16float", {}, {"sampled", "render"}, 0},
                         {fill, {.id = "mips", .type = "mipmap", .source = "image"}},
                         "texture_2d<f32>", "textureLoad(image, vec2(0), min(at.x, 2))")),
            "g???");
  EXPECT_NEAR(pixels()[5], 127.5, 1);
  EXPECT_NEAR(pixels()[9], 64, 1);
}

TEST_F(Drawing, ATonePassEncodesAndExposes) {
  const Rows gain = published<float>("gain", {1});
  Graph graph{
      "tone",
      {{{"gain", "gain", {"uniform"}}}, {{"scene", "rgba16float", {}, {"render", "sampled"}}}},
      {{covering("grey", "", "return vec4f(vec3f(0.25), 1);", "rgba16float")}},
      {{.id = "scene", .pipeline = "grey", .color = {{"scene"}}},
       {.id = "post", .type = "tone", .color = {{}}, .source = "scene"}}};
  const auto level = [&](const Tone& tone) {
    graph.passes[1].tone = tone;
    EXPECT_EQ(message_of(renderer.show(graph).get()), "ok");
    return pixels()[0];
  };
  EXPECT_NEAR(level({.curve = false}), 137, 1) << "0.25 in sRGB";
  const int brighter = level({.exposure = 3});
  EXPECT_GT(brighter, level({}) + 30);
  gain.write<float>()[0] = 2;
  renderer.publish();
  EXPECT_EQ(level({.exposure = 1.5, .gain = "gain"}), brighter);
}

}  // namespace
}  // namespace test
