// What a resize, a switch or a growth replaces is freed.

#include <malloc.h>

#include <cstdint>
#include <functional>

#include "typed.hpp"

namespace test {
namespace {

class Replacing : public Typed {
 protected:
  /// A graph with a texture of the canvas's size, and a buffer that is too large to grow untried.
  Replacing() {
    published("colors", std::vector(5000, red));
    graph.resources.textures = {{"scene", "rgba16float", {}, {"render"}}};
    graph.pipelines.render.push_back(covering("fill", "", "return vec4f(1);", "rgba16float"));
    graph.passes.push_back({.id = "fill", .pipeline = "fill", .color = {{"scene"}}});
    EXPECT_TRUE(renderer.resize({128, 128}).get());
    EXPECT_TRUE(renderer.show(graph).get());
  }

  /// All that wgpu and a software driver allocate is on the heap.
  static std::int64_t heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
  }

  /// Each round replaces 80 KB or more. wgpu keeps 1 KB for each rehearsal.
  void expect_flat(const std::function<bool(std::uint32_t)>& replace) {
    if (heap_bytes() == 0) GTEST_SKIP() << "a sanitizer has replaced the heap";
    constexpr std::uint32_t warm = 50;
    constexpr std::uint32_t rounds = 1000;
    std::int64_t before = 0;
    for (std::uint32_t round = 0; round < warm + rounds; ++round) {
      if (round == warm) before = heap_bytes();
      ASSERT_TRUE(replace(round));
      if (round % 10 != 9) continue;
      ASSERT_EQ(renderer.draw_frame().get(), true);
      ASSERT_LT(round < warm ? 0 : heap_bytes() - before, 16 << 20) << "round " << round;
    }
    RecordProperty("bytesPerRound", static_cast<int>((heap_bytes() - before) / rounds));
  }

  Graph graph = columns("loadout");
};

TEST_F(Replacing, MemoryIsFlatOverResizes) {
  expect_flat([&](std::uint32_t round) {
    return renderer.resize({127 + round % 2, 128}).get().has_value();
  });
}

TEST_F(Replacing, MemoryIsFlatOverSwitches) {
  expect_flat([&](std::uint32_t round) {
    graph.resources.buffers[0].id = graph.passes[0].bindings[0].resource = std::to_string(round);
    return renderer.show(graph).get().has_value();
  });
}

TEST_F(Replacing, MemoryIsFlatOverGrowths) {
  expect_flat([&](std::uint32_t round) {
    return renderer.create_rows({"colors", 5001 + round}).get().has_value();
  });
}

TEST_F(Replacing, MemoryIsFlatOverRenderers) {
  if (heap_bytes() == 0) GTEST_SKIP() << "a sanitizer has replaced the heap";
  const Graph large = viewer({"", "rgba8unorm", {2048, 2048}, {"sampled", "copyDst"}});
  std::int64_t before = 0;
  for (int round = 0; round < 6; ++round) {
    if (round == 2) before = heap_bytes();
    ASSERT_TRUE(Renderer({.size = {4, 1}, .log = {}}).ready().get());
    Renderer brief({.size = {4, 1}, .log = {}});
    brief.pause();
    Graph faulty = large;
    faulty.pipelines.render[0].code += '?';
    ASSERT_FALSE(brief.show(faulty).get()) << "a device that is reused still reports its errors";
    ASSERT_TRUE(brief.show(large).get());
    ASSERT_TRUE(brief.upload_texels({"image", 1, 1, std::vector<std::uint8_t>(4)}).get());
  }
  EXPECT_LT(heap_bytes() - before, 8 << 20);
}

TEST_F(Replacing, MemoryIsFlatOverDevicesThatAreGivenUp) {
  if (heap_bytes() == 0) GTEST_SKIP() << "a sanitizer has replaced the heap";
  std::int64_t before = 0;
  for (int round = 0; round < 10; ++round) {
    if (round == 4) before = heap_bytes();
    ASSERT_TRUE(renderer.lose_device().get());
    ASSERT_EQ(renderer.draw_frame().get(), true);
  }
  EXPECT_LT(heap_bytes() - before, 8 << 20);
}

TEST_F(Replacing, KeptUploadsLeaveOutTheBytesThatNeverVaryAndComeBackWhole) {
  // Rows of 64 KB, in which only the first texels' red differs from the rest.
  constexpr std::uint32_t width = 4096;
  constexpr std::uint32_t rows = 128;
  const Graph viewing = viewer({"", "rgba32float", {width, rows}, {"sampled", "copyDst"}});
  ASSERT_TRUE(renderer.resize({4, 1}).get());
  ASSERT_EQ(show(viewing), "....");
  std::vector line(width, Color{0, 0, 0, 1});
  line[1] = line[2] = red;
  const std::int64_t before = heap_bytes();
  for (std::uint32_t y = 0; y < rows; ++y) {
    ASSERT_EQ(upload({"image", width, 1, {}, 0, y}, line), "ok");
    ASSERT_EQ(frame(), ".rr.");
  }
  EXPECT_LT(heap_bytes() - before, 4 << 20) << "of 8 MB";

  renderer.lose_device();
  EXPECT_EQ(frame(), ".rr.");
  ASSERT_EQ(upload({"image", 1, 1, {}, 2}, std::vector{green}), "ok");
  renderer.lose_device();
  EXPECT_EQ(frame(), ".rg.");
}

}  // namespace
}  // namespace test
