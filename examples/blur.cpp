// Blurs an image on a pool while a frame loop goes on.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <offstage/offstage.hpp>
#include <thread>
#include <vector>

using namespace std::chrono_literals;

struct Blur {
  static constexpr std::string_view name = "image.blur";
  static constexpr int version = 1;
  struct Request {
    int width;
    float radius;
    offstage::Buffer<float> pixels;
  };
  struct Response {
    offstage::Buffer<float> pixels;
  };

  /// A box blur: each pixel becomes the mean of those within `radius` on both axes.
  static offstage::Result<Response> run(Request request, offstage::Context& context) {
    const int width = request.width;
    if (width <= 0 || request.pixels.size() % width != 0) {
      return offstage::failure("the pixels are not whole rows of that width");
    }
    const int height = static_cast<int>(request.pixels.size()) / width;
    const int reach = static_cast<int>(std::fmin(std::fmax(request.radius, 0), width + height));

    offstage::Buffer<float> blurred(request.pixels.size());
    for (int y = 0; y < height && !context.canceled(); ++y) {
      for (int x = 0; x < width; ++x) {
        float sum = 0;
        float count = 0;
        for (int v = std::max(y - reach, 0); v <= std::min(y + reach, height - 1); ++v) {
          for (int u = std::max(x - reach, 0); u <= std::min(x + reach, width - 1); ++u) {
            sum += request.pixels[v * width + u];
            count += 1;
          }
        }
        blurred[y * width + x] = sum / count;
      }
      context.progress(y + 1, height);
    }
    return Response{std::move(blurred)};
  }
};

int main() {
  offstage::Pool pool{offstage::threads(offstage::registry<Blur>()), {.workers = 4}};

  constexpr int width = 512;
  constexpr int centre = 256 * width + 256;
  std::vector<float> pixels(std::size_t{width} * width);
  pixels[centre] = 25;

  bool running = true;
  float shown = 0;
  auto job = pool.submit<Blur>({.width = width, .radius = 2, .pixels = std::move(pixels)},
                               {.priority = 3});
  job.on_progress([](offstage::Progress rows) {
    std::printf("%d of %d rows\n", static_cast<int>(rows.done), static_cast<int>(rows.total));
  });
  job.then([&](offstage::Result<Blur::Response> result) {
    running = false;
    if (result) {
      shown = result->pixels[centre + 2];
    } else {
      std::printf("no image: %s\n", result.error().message.c_str());
    }
  });

  while (running) {
    pool.pump(1ms);                     // Callbacks run here, and nowhere else.
    std::this_thread::sleep_for(16ms);  // Your frame.
  }

  std::printf("one pixel of 25 became 25 pixels of %g\n", shown);
  std::puts(overlay_line(pool.stats()).c_str());
  return shown == 1 ? 0 : 1;
}
