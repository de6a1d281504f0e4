#include "report.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <vector>

#include "rating_round.hpp"

namespace offstage::train::detail {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin: 2rem 0 0; font-size: 1.15rem }
p { margin: .25rem 0 }
svg { width: 100%; font-size: 12px; fill: currentColor }
svg line { stroke: #8884 }
polyline { fill: none; stroke: #2a7de1; stroke-width: 2 }
polygon { fill: #2a7de133 }
circle { fill: #e1862a }
)";

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    safe += letter == '<' || letter == '&' ? std::format("&#{};", +letter) : std::string(1, letter);
  }
  return safe;
}

struct Point {
  double seconds;
  double value;
  double low = value;
  double high = value;
  bool is_marked = false;
};

/// 1, 2 or 5 times a power of ten, so that about five of them span `range`.
double tick_for(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 3)));
  const double ticks = range / power;
  return power * (ticks > 15 ? 5 : ticks > 6 ? 2 : 1);
}

std::string chart(const std::vector<Point>& points, double seconds) {
  if (points.empty()) return "<p>Nothing yet.</p>\n";
  double low = std::min(std::ranges::min(points, {}, &Point::low).low, 0.0);
  double high = std::max(std::ranges::max(points, {}, &Point::high).high, low + 0.01);
  const double tick = tick_for(high - low);
  low = std::floor(low / tick) * tick;
  high = std::ceil(high / tick) * tick;
  seconds = std::max(seconds, 1.0);
  const auto x = [&](double at) { return 50 + 640 * at / seconds; };
  const auto y = [&](double value) { return 190 - 180 * (value - low) / (high - low); };

  std::string svg = R"(<svg viewBox="0 0 720 215" role="img">)";
  for (int k = 0; k <= std::lround((high - low) / tick); ++k) {
    const double value = (std::round(low / tick) + k) * tick;
    svg += std::format(R"(<line x1="50" x2="690" y1="{0:.1f}" y2="{0:.1f}"/>)"
                       R"(<text x="44" y="{0:.1f}" dy="4" text-anchor="end">{1:g}</text>)",
                       y(value), value + 0.0);
  }
  for (int k = 0; k <= 4; ++k) {
    svg += std::format(R"(<text x="{}" y="210" text-anchor="middle">{}</text>)", 50 + 160 * k,
                       clock_time(seconds * k / 4));
  }
  std::string line;
  std::string band;
  std::string marks;
  for (const Point& point : points) {
    const auto at = [&](double value) {
      return std::format("{:.1f},{:.1f} ", x(point.seconds), y(value));
    };
    line += at(point.value);
    band.insert(0, at(point.low)).append(at(point.high));
    if (!point.is_marked) continue;
    marks += std::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3.5"/>)", x(point.seconds),
                         y(point.value));
  }
  return std::format(R"({}<polygon points="{}"/><polyline points="{}"/>{}</svg>)", svg, band, line,
                     marks) +
         "\n";
}

}  // namespace

std::string clock_time(double seconds) {
  const auto whole = std::llround(seconds);
  if (whole < 3'600) return std::format("{}:{:02}", whole / 60, whole % 60);
  return std::format("{}:{:02}:{:02}", whole / 3'600, whole / 60 % 60, whole % 60);
}

std::string with_commas(std::uint64_t count) {
  if (count < 1'000) return std::to_string(count);
  return std::format("{},{:03}", with_commas(count / 1'000), count % 1'000);
}

std::string report_page(const Run& run) {
  std::vector<Point> ratings;
  std::vector<Point> policy;
  std::vector<Point> value;
  ratings.reserve(run.ratings.size());
  for (const auto& [seconds, elo, low, high, became_best] : run.ratings) {
    ratings.push_back({seconds, elo, low, high, became_best});
  }
  for (const Losses& losses : run.losses) {
    policy.push_back({losses.seconds, losses.policy});
    value.push_back({losses.seconds, losses.value});
  }
  const Rating* best = best_rating(run);
  return std::format(
      R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Training {0}</title><style>{1}</style>
<h1>Training {0}</h1>
<p>In {2} it has played {3} games and {4} simulations. Its {5} samples were each learnt from {6:.1f} times.</p>
<p>{7}</p>
<h2>Elo</h2>
<p>0 is the search with no net, and both have {8} simulations a move. The band is the 95% interval
against the ladder's nearest rung. A dot is a net that became the best.</p>
{9}<h2>Policy loss</h2>
<p>How far the net's priors are from the search's, in nats.</p>
{10}<h2>Value loss</h2>
<p>The mean square error of the mover's value. Both losses may rise while the games get harder.</p>
{11}</html>
)",
      escaped(run.game), style, clock_time(run.seconds), with_commas(run.games),
      with_commas(run.sims), with_commas(run.samples),
      static_cast<double>(run.drawn) / std::max(static_cast<double>(run.samples), 1.0),
      best == nullptr ? "No net has been rated yet."
                      : std::format("The best net is that of {}, at {:+.0f} Elo.",
                                    clock_time(best->seconds), best->elo),
      rated_sims, chart(ratings, run.seconds), chart(policy, run.seconds),
      chart(value, run.seconds));
}

}  // namespace offstage::train::detail
