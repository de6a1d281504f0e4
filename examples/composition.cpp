// Jobs made of jobs: a source chain, a coroutine, a dependent job, a range and a latest-wins key.
// Given a file's name, it writes a trace there.

#include <cstdio>
#include <fstream>
#include <map>
#include <numeric>
#include <offstage/offstage.hpp>
#include <vector>

using offstage::Job;

struct Heights {
  static constexpr std::string_view name = "land.heights";
  static constexpr int version = 1;
  struct Request {
    int tile;
  };
  using Response = std::vector<int>;
  static Response run(Request request, offstage::Context& /*context*/) {
    return {request.tile, request.tile + 1, request.tile + 2};
  }
};

/// The water that would stand on a tile.
struct Flood {
  static constexpr std::string_view name = "land.flood";
  static constexpr int version = 1;
  struct Request {
    std::vector<int> heights;
    int sea_level;
  };
  using Response = int;
  static int run(const Request& request, offstage::Context& /*context*/) {
    int water = 0;
    for (const int height : request.heights) water += std::max(request.sea_level - height, 0);
    return water;
  }
};

// A source of our own. It answers through a Promise, which any thread could settle later.
struct SavedTiles {
  std::string_view kind() const { return "save file"; }
  bool available() const { return true; }

  Job<Heights::Response> submit(const Heights::Request& request) {
    Job<Heights::Response> job;
    offstage::Promise promise(inbox, job);
    if (tiles.contains(request.tile)) {
      promise.settle(tiles.at(request.tile));
    } else {
      promise.settle(offstage::failure(offstage::ErrorCode::unavailable, "the tile is not saved"));
    }
    return job;
  }

  offstage::Inbox inbox;
  std::map<int, Heights::Response> tiles;
};

using Tiles = offstage::SourceChain<Heights::Request, Heights::Response>;

// A coroutine. It goes on inside `pump`, so it may touch the frame thread's state.
Job<int> water_on(offstage::Pool& pool, Tiles& tiles, int tile, int sea_level) {
  auto heights = co_await tiles.submit({tile});
  if (!heights) co_return offstage::Unexpected(heights.error());
  Job<int> water = pool.submit<Flood>({std::move(*heights), sea_level});
  co_return co_await water;
}

int main(int argc, char** argv) {
  offstage::Trace trace;
  offstage::Pool pool{offstage::threads(offstage::registry<Heights, Flood>()), {.trace = &trace}};

  Tiles tiles(pool.inbox());
  tiles.add(SavedTiles{pool.inbox(), {{0, {0, 0, 0}}}});
  tiles.add(offstage::PoolSource<Heights>(pool));

  auto both = offstage::when_all(water_on(pool, tiles, 0, 3), water_on(pool, tiles, 1, 3));
  const auto [on_saved, on_generated] = both.get().value();
  for (const offstage::Fallback& fallback : tiles.fallbacks()) {
    std::printf("passed over the %s: %s\n", fallback.kind.c_str(), fallback.reason.c_str());
  }

  // The second job starts when the first ends, with no trip through the frame.
  Job<int> dependent = offstage::after(pool.submit<Heights>({.tile = 2}))
                           .submit<Flood>(pool, [](std::vector<int> heights) {
                             return Flood::Request{std::move(heights), 3};
                           });

  const std::vector<int> rainfall(1000, 2);
  Job<std::vector<int>> sums =
      offstage::map_chunks(pool.inbox(), rainfall.size(), 400, [&](auto begin, auto end) {
        return pool.submit([part = std::span(rainfall).subspan(begin, end - begin)] {
          return std::reduce(part.begin(), part.end());
        });
      });

  // A slider is dragged. Each position cancels the one before, so only the last is shown.
  std::vector<int> shown;
  for (int sea_level = 1; sea_level <= 50; ++sea_level) {
    pool.submit<Flood>({{10, 20}, sea_level}, {.key = "sea level"})
        .then([&](offstage::Result<int> water) {
          if (water) shown.push_back(*water);
        });
  }
  pool.drain();
  if (argc > 1) std::ofstream(argv[1]) << trace.json();

  const bool is_right = on_saved == 9 && on_generated == 3 && tiles.fallbacks().size() == 1 &&
                        dependent.get() == 1 && sums.get() == std::vector{800, 800, 400} &&
                        shown == std::vector{70};
  return is_right ? 0 : 1;
}
