#include "offstage/universe/detail/portable_math.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace offstage::universe {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

/// For a tangent from 0 to 1.
double arctangent_degrees(double tangent) {
  // Measuring from 30 degrees where that is nearer keeps the series' argument under tan 15.
  const bool from_thirty = tangent > 2 - std::numbers::sqrt3;
  const double x =
      from_thirty ? (tangent * std::numbers::sqrt3 - 1) / (tangent + std::numbers::sqrt3) : tangent;
  static constexpr std::array series{1.0 / 25, 1.0 / 23, 1.0 / 21, 1.0 / 19, 1.0 / 17,
                                     1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9,  1.0 / 7,
                                     1.0 / 5,  1.0 / 3,  1.0};
  double sum = 0;
  for (const double coefficient : series) sum = coefficient - x * x * sum;
  return x * sum * (1 / radians_per_degree) + (from_thirty ? 30 : 0);
}

}  // namespace

SineCosine sine_cosine(double degrees) {
  const double quarters = std::floor(degrees / 90 + 0.5);
  const double x = (degrees - 90 * quarters) * radians_per_degree;
  double sine = 1;
  double cosine = 1;
  for (int n = 18; n > 0; n -= 2) {
    sine = 1 - sine * x * x / (n * (n + 1));
    cosine = 1 - cosine * x * x / (n * (n - 1));
  }
  sine *= x;
  const double quadrant = quarters - 4 * std::floor(quarters / 4);
  if (quadrant == 1) return {cosine, -sine};
  if (quadrant == 2) return {-sine, -cosine};
  if (quadrant == 3) return {-cosine, sine};
  return {sine, cosine};
}

double logarithm(double x) {
  int twos = 0;
  const double fraction = std::frexp(x, &twos) * std::numbers::sqrt2;
  const double z = (fraction - 1) / (fraction + 1);
  double sum = 0;
  for (int n = 21; n > 0; n -= 2) sum = 1.0 / n + z * z * sum;
  return 2 * z * sum + (twos - 0.5) * std::numbers::ln2;
}

double exponential(double exponent) {
  const double held = std::clamp(exponent, -700.0, 700.0);
  const double twos = std::floor(held / std::numbers::ln2 + 0.5);
  const double x = held - twos * std::numbers::ln2;
  double sum = 1;
  for (int n = 13; n > 0; --n) sum = 1 + sum * x / n;
  return std::ldexp(sum, static_cast<int>(twos));
}

double angle_degrees(double y, double x) {
  const double across = std::abs(x);
  const double up = std::abs(y);
  if (across == 0 && up == 0) return 0;
  double angle = arctangent_degrees(std::min(across, up) / std::max(across, up));
  if (up > across) angle = 90 - angle;
  if (x < 0) angle = 180 - angle;
  return y < 0 ? -angle : angle;
}

}  // namespace offstage::universe
