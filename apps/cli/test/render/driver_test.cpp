// A renderer in a real window, whose driver or window fails.

#include <SDL3/SDL_timer.h>
#include <SDL3/SDL_video.h>
#include <gmock/gmock.h>

#include "failing_driver.hpp"
#include "offstage/render.hpp"
#include "offstage/render/sdl_window.hpp"
#include "screen.hpp"

namespace offstage::cli::testing {
namespace {

using failing_driver::Error;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

/// Fills the canvas with the colour of the array `color`.
render::Graph filled() {
  render::Graph graph{.id = "filled"};
  graph.resources.buffers = {{"color", "color", {"uniform"}}};
  graph.pipelines.render = {{.id = "fill",
                             .code = R"(
      @group(0) @binding(0) var<uniform> color: vec4f;
      @fragment fn fragment() -> @location(0) vec4f { return color; }
      @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(array(vec2f(-1, -1), vec2f(3, -1), vec2f(-1, 3))[i], 0, 1);
      })",
                             .fragment = {.targets = {{"canvas"}}}}};
  graph.passes = {
      {.id = "fill", .pipeline = "fill", .bindings = {{.resource = "color"}}, .color = {{}}}};
  return graph;
}

class FailingWindow : public OnScreen {
 protected:
  void start() {
    window = render::SdlWindow::open("test", {16, 16}).value();
    SDL_SetWindowPosition(window->raw(), 0, 0);
    renderer.emplace(render::RendererOptions{.size = window->size(), .window = window->handle()});
    renderer->on_device_change([this](const render::DeviceChange& change) {
      losses.push_back(change.lost);
      reason = change.reason;
    });
    color = renderer->create_rows({"color"}).get().value();
    ASSERT_TRUE(renderer->show(filled()).get());
    ASSERT_TRUE(shows_next_shade());
  }

  void TearDown() override {
    renderer.reset();
    window.reset();
    failing_driver::set_presents(true);
    OnScreen::TearDown();
  }

  bool eventually(const std::function<bool()>& holds) {
    for (int i = 0; i < 3000 && !holds(); ++i, SDL_Delay(10)) renderer->pump();
    renderer->pump();
    return holds();
  }

  bool shows_next_shade() {
    shade += 25;
    color->write<float>()[2] = static_cast<float>(shade) / 255;
    renderer->publish();
    return eventually([&] { return screen_at(8, 8) == shade; });
  }

  std::optional<render::SdlWindow> window;
  std::optional<render::Renderer> renderer;
  std::optional<render::Rows> color;
  std::uint32_t shade = 0;
  std::vector<bool> losses;
  std::string reason;
};

struct Failure {
  const char* call;
  Error error = Error::device_lost;
};

void PrintTo(const Failure& failure, std::ostream* out) { *out << failure.call; }

class FailingCall : public FailingWindow, public ::testing::WithParamInterface<Failure> {};

TEST_P(FailingCall, IsFollowedByMoreFrames) {
  ASSERT_NO_FATAL_FAILURE(start());
  const auto [call, error] = GetParam();
  for (std::uint32_t round = 1; round <= 2; ++round) {
    losses.clear();
    failing_driver::fail_next(call, error);
    if (std::string_view(call) == "vkCreateSwapchainKHR") {
      EXPECT_TRUE(renderer->resize({16 - round, 16}).get());
    }
    ASSERT_TRUE(eventually([] { return !failing_driver::is_armed(); }));
    ASSERT_TRUE(shows_next_shade());
    // There are two for a moment whenever one that is out of date is replaced.
    EXPECT_TRUE(eventually([] { return failing_driver::swap_chains() == 1; }));
    if (error == Error::device_lost) {
      EXPECT_THAT(losses, ElementsAre(true, false));
    } else {
      EXPECT_THAT(losses, IsEmpty());
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Render, FailingCall,
                         ::testing::Values(Failure{"vkQueueSubmit"},
                                           Failure{"vkGetSemaphoreCounterValue"},
                                           Failure{"vkAcquireNextImageKHR"},
                                           Failure{"vkQueuePresentKHR"},
                                           Failure{"vkCreateSwapchainKHR"},
                                           Failure{"vkAcquireNextImageKHR", Error::surface_lost},
                                           Failure{"vkQueuePresentKHR", Error::surface_lost},
                                           Failure{"vkQueuePresentKHR", Error::out_of_date},
                                           Failure{"vkCreateSwapchainKHR", Error::surface_lost}));

// Two frames that are never reported as done would stop all later ones.
TEST_F(FailingWindow, AFrameInFlightIsNotForgottenWhenASwapChainCannotBeMade) {
  ASSERT_NO_FATAL_FAILURE(start());
  for (int round = 0; round < 6; ++round) {
    failing_driver::fail_next("vkCreateSwapchainKHR", Error::surface_lost);
    ASSERT_TRUE(renderer->resize({15, 16}).get());
    ASSERT_FALSE(failing_driver::is_armed());
    ASSERT_TRUE(renderer->resize({16, 16}).get());
    ASSERT_TRUE(shows_next_shade()) << "in round " << round;
  }
  EXPECT_THAT(losses, IsEmpty());
}

TEST_F(FailingWindow, TheFastestAdapterThatCanPresentIsChosen) {
  ASSERT_NO_FATAL_FAILURE(start());
  EXPECT_FALSE(renderer->ready().get().value().software);
  failing_driver::set_presents(false);
  ASSERT_TRUE(renderer->lose_device().get());
  ASSERT_TRUE(shows_next_shade());
  EXPECT_TRUE(renderer->ready().get().value().software);
}

TEST_F(FailingWindow, AWindowThatIsGoneIsReported) {
  ASSERT_NO_FATAL_FAILURE(start());
  // SDL stays up, and with it the connection to the display.
  const render::SdlWindow other = render::SdlWindow::open("other", {1, 1}).value();
  window.reset();
  ASSERT_TRUE(eventually([&] { return !losses.empty(); }));
  EXPECT_THAT(reason, HasSubstr("the window is gone"));
  EXPECT_THAT(renderer->show(filled()).get().error().message, HasSubstr("the window is gone"));
  renderer.reset();
}

TEST(FailingScript, NamesTheStepInWhichTheDeviceWasLost) {
  const Outcome outcome =
      shell("FAILING_CALL=vkQueueSubmit " + word(OFFSTAGE_COMMAND) + " render in",
            R"({"canvas": [1, 1], "arenaBytes": 64, "steps": [
      {"op": "pixels", "palette": {".": [0, 0, 0, 255]}, "map": ["."]}]})");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err,
              HasSubstr("in: step 1 (pixels): the device was lost: the driver failed"));
}

}  // namespace
}  // namespace offstage::cli::testing
