// Your tasks. Each runs in a Web Worker, and TypeScript knows its types.

#include <cmath>
#include <complex>
#include <cstdint>
#include <offstage/web.hpp>

struct PaintFractal {
  static constexpr std::string_view name = "fractal.paint";
  static constexpr int version = 1;

  /// A square of `side` pixels, each `step` wide.
  struct Request {
    double left;
    double top;
    double step;
    int side;
  };
  /// RGBA. It arrives as a Uint8Array.
  using Response = offstage::Buffer<std::uint8_t>;

  static Response run(Request request, offstage::Context& context) {
    constexpr int most_turns = 400;
    constexpr double tint = 0.6;
    std::vector<std::uint8_t> pixels;
    for (int y = 0; y < request.side && !context.canceled(); ++y) {
      for (int x = 0; x < request.side; ++x) {
        const std::complex point{request.left + x * request.step, request.top + y * request.step};
        std::complex<double> z;
        int turns = 0;
        for (; turns < most_turns && std::norm(z) < 4; ++turns) z = z * z + point;
        for (int channel = 0; channel < 3; ++channel) {
          const double light = 127 - 127 * std::cos(0.5 * std::sqrt(turns) + tint * channel - 0.8);
          pixels.push_back(turns < most_turns ? static_cast<std::uint8_t>(light) : 0);
        }
        pixels.push_back(255);
      }
    }
    return pixels;
  }
};

int main() { return offstage::serve(offstage::registry<PaintFractal>()); }
