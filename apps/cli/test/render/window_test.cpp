#include <SDL3/SDL_events.h>
#include <SDL3/SDL_timer.h>
#include <gtest/gtest.h>

#include <array>

#include "offstage/render.hpp"
#include "offstage/render/sdl_window.hpp"
#include "screen.hpp"

namespace offstage::cli::testing {
namespace {

constexpr std::uint32_t orange = 0xFF8000;
constexpr std::uint32_t blue = 0x0000FF;

/// The left half is blue, and the rest has the colour of the array `color`.
render::Graph halves() {
  render::Graph graph{.id = "halves"};
  graph.resources.buffers = {{"color", "color", {"uniform"}}};
  graph.pipelines.render = {{.id = "fill",
                             .code = R"(
      @group(0) @binding(0) var<uniform> color: vec4f;
      @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(f32(i % 2) * 2, f32(i / 2) * 4 - 1, 0, 1);
      }
      @fragment fn fragment() -> @location(0) vec4f { return color; })",
                             .fragment = {.targets = {{"canvas"}}}}};
  graph.passes = {{.id = "fill",
                   .pipeline = "fill",
                   .bindings = {{.resource = "color"}},
                   .color = {{.clear = {0, 0, 1}}}}};
  return graph;
}

using RenderWindow = OnScreen;

TEST_F(RenderWindow, ShowsFramesAndFollowsTheWindow) {
  render::SdlWindow window = render::SdlWindow::open("test", {32, 16}).value();
  SDL_SetWindowPosition(window.raw(), 0, 0);
  render::Renderer renderer({.size = window.size(), .window = window.handle()});
  const auto eventually = [&](const auto& holds) {
    for (int i = 0; i < 3000 && !holds(); ++i, SDL_Delay(10)) {
      window.poll(renderer);
      renderer.pump();
    }
    return holds();
  };
  const render::Rows color = renderer.create_rows({"color"}).get().value();
  color.write<std::array<float, 4>>()[0] = {1, 128.0F / 255, 0, 1};
  renderer.publish();
  ASSERT_TRUE(renderer.show(halves()).get());
  EXPECT_TRUE(eventually([&] { return screen_at(15, 15) == blue && screen_at(16, 15) == orange; }));

  SDL_SetWindowSize(window.raw(), 100, 60);
  EXPECT_TRUE(eventually([&] { return screen_at(49, 59) == blue && screen_at(99, 59) == orange; }));
  EXPECT_EQ(renderer.read_picture().get().value().width, 100);

  ASSERT_TRUE(renderer.lose_device().get());
  color.write<float>()[1] = 0;
  renderer.publish();
  EXPECT_TRUE(eventually([&] { return screen_at(99, 59) == 0xFF0000; }));

  ASSERT_TRUE(renderer.create_rows({"color", 5000}).get());
  color.write<float>()[1] = 1;
  renderer.publish();
  EXPECT_TRUE(eventually([&] { return screen_at(99, 59) == 0xFFFF00; }));

  SDL_HideWindow(window.raw());
  window.poll(renderer);
  const std::uint64_t frames = renderer.counters().get().value().frames;
  SDL_Delay(100);
  EXPECT_EQ(renderer.counters().get().value().frames, frames);
  SDL_ShowWindow(window.raw());
  EXPECT_TRUE(eventually([&] { return renderer.counters().get().value().frames > frames; }));

  EXPECT_TRUE(window.poll(renderer));
  SDL_Event quit{.type = SDL_EVENT_QUIT};
  SDL_PushEvent(&quit);
  EXPECT_FALSE(window.poll(renderer));
}

TEST_F(RenderWindow, HoldsAScriptsCanvasUntilItIsClosed) {
  // The window lies in the middle of the screen. SDL takes SIGTERM for a request to close it.
  const Outcome outcome = shell(
      word(OFFSTAGE_COMMAND) + " render " + word(FIXTURES) + "/every-op.json --window --stay &" +
      "for i in $(seq 300); do tail -c $((4 * (65 * 128 - 62))) " + word(folder / "Xvfb_screen0") +
      " | od -An -tx4 -N16 | grep -q 'ff3300 ..000000 ..00ff00' && echo seen && break;" +
      "sleep 0.1; done; kill $! && echo open; wait $!");
  EXPECT_TRUE(outcome.out.starts_with("seen\nopen\n")) << outcome.out << outcome.err;
}

TEST_F(RenderWindow, RunsEveryOp) {
  const Outcome outcome =
      shell(word(OFFSTAGE_COMMAND) + " render " + word(FIXTURES) + "/every-op.json --window");
  EXPECT_EQ(outcome.out, "32 steps hold\n") << outcome.err;
}

}  // namespace
}  // namespace offstage::cli::testing
