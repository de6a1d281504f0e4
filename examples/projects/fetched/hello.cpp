// Brightens three pixels on a worker thread, while the main thread goes on drawing.

#include <cstdio>
#include <offstage/offstage.hpp>
#include <thread>

using namespace std::chrono_literals;

namespace {

void draw() { std::this_thread::sleep_for(16ms); }

}  // namespace

// clang-format off
struct Brighten {
  static constexpr std::string_view name = "image.brighten";
  static constexpr int version = 1;
  struct Request { float gain; offstage::Buffer<float> pixels; };
  using Response = offstage::Buffer<float>;
  static Response run(Request request, offstage::Context& /*context*/) {
    for (float& pixel : request.pixels) pixel *= request.gain;
    return std::move(request.pixels);
  }
};

int main() {
  std::vector<float> pixels{1, 2, 3};
  bool running = true;
  const auto show = [&](const offstage::Buffer<float>& image) {
    std::printf("%g %g %g\n", image[0], image[1], image[2]);
    running = false;
  };

  offstage::Pool pool{offstage::threads(offstage::registry<Brighten>())};
  pool.submit<Brighten>({.gain = 2, .pixels = std::move(pixels)}, {.priority = 3})
      .then([&](offstage::Result<Brighten::Response> result) { if (result) show(*result); });
  while (running) { pool.pump(1ms); draw(); }  // Callbacks run here, and nowhere else.
}
// clang-format on
