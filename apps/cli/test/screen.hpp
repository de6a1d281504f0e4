#pragma once

#include <SDL3/SDL_stdinc.h>
#include <gtest/gtest.h>
#include <spawn.h>

#include <array>
#include <csignal>
#include <cstring>

#include "shell.hpp"

namespace offstage::cli::testing {

namespace fs = std::filesystem;

inline constexpr std::size_t screen_side = 128;

/// For real windows, on an X server of the test's own. It is skipped where there is no Xvfb.
class OnScreen : public ::testing::Test {
 protected:
  void SetUp() override {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    // It picks a free display, and writes its number once it is ready.
    std::string line = "exec Xvfb -nolisten tcp -noreset -nocursor -screen 0 128x128x24" +
                       (" -fbdir " + word(folder)) + " -displayfd " + std::to_string(ends[1]);
    std::string name = "sh";
    std::string flag = "-c";
    const std::array<char*, 4> arguments{name.data(), flag.data(), line.data()};
    ASSERT_EQ(posix_spawnp(&server, "sh", nullptr, nullptr, arguments.data(), environ), 0);
    close(ends[1]);
    std::string display = ":";
    for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) display += digit;
    close(ends[0]);
    if (display == ":") GTEST_SKIP() << "Xvfb did not start";
    SDL_setenv_unsafe("DISPLAY", display.c_str(), 1);
    SDL_setenv_unsafe("SDL_VIDEO_DRIVER", "x11", 1);
  }

  void TearDown() override {
    if (server > 0 && kill(server, SIGTERM) == 0) waitpid(server, nullptr, 0);
  }

  /// The screen is a file that ends with its pixels.
  std::uint32_t screen_at(std::size_t x, std::size_t y) const {
    const std::string file = contents_of(folder / "Xvfb_screen0");
    std::uint32_t pixel = 0;
    std::memcpy(&pixel, &file[file.size() - 4 * ((screen_side - y) * screen_side - x)], 4);
    return pixel & 0xFFFFFFU;
  }

  const ::test::TemporaryFolder temporary;
  const fs::path folder = temporary.path;
  pid_t server = 0;
};

}  // namespace offstage::cli::testing
