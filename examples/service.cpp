// A level's walls live in a service, which finds routes through them while the frame loop goes on.

#include <cstdio>
#include <deque>
#include <map>
#include <offstage/offstage.hpp>
#include <set>
#include <thread>

using namespace std::chrono_literals;

using Cell = std::array<int, 2>;

// A request has a name, a version and a Response.
struct Build {
  static constexpr std::string_view name = "level.build";
  static constexpr int version = 1;
  using Response = std::size_t;  // How many walls there are now.
  Cell wall;
};

struct Route {
  static constexpr std::string_view name = "level.route";
  static constexpr int version = 1;
  using Response = std::optional<int>;  // Its length, if one was found.
  Cell from;
  Cell to;
};

struct AwaitSave {
  static constexpr std::string_view name = "level.awaitSave";
  static constexpr int version = 1;
  using Response = std::size_t;  // How many walls were saved.
};

// An event has a name and a version.
struct Built {
  static constexpr std::string_view name = "level.built";
  static constexpr int version = 1;
  Cell wall;
};

class Level {
 public:
  using Requests = offstage::Requests<Build, Route, AwaitSave>;

  explicit Level(offstage::Milliseconds save_interval) : save_interval_(save_interval) {}

  // Answers at once.
  std::size_t handle(Build request, offstage::ServiceContext& context) {
    if (walls_.insert(request.wall).second) context.emit(Built{request.wall});
    return walls_.size();
  }

  // Takes steps, so that it can be interrupted on any port. The level has no edge.
  offstage::Steps<std::optional<int>> handle(Route request, offstage::ServiceContext& context) {
    std::map<Cell, int> distances{{request.from, 0}};
    for (std::deque open{request.from}; !open.empty() && !context.interrupted(); open.pop_front()) {
      const auto [x, y] = open.front();
      const int distance = distances.at({x, y});
      if (open.front() == request.to) co_return distance;
      for (const Cell next : {Cell{x + 1, y}, Cell{x - 1, y}, Cell{x, y + 1}, Cell{x, y - 1}}) {
        if (walls_.contains(next)) continue;
        if (distances.emplace(next, distance + 1).second) open.push_back(next);
      }
      co_await context.step();
    }
    co_return std::nullopt;
  }

  // Answers later. Other requests are served meanwhile.
  void handle(AwaitSave /*request*/, offstage::Reply<std::size_t> reply) {
    awaiting_save_.push_back(std::move(reply));
  }

  offstage::Milliseconds tick(offstage::ServiceContext& /*context*/) {
    saved_ = walls_;
    for (auto& reply : std::exchange(awaiting_save_, {})) reply.send(saved_.size());
    return save_interval_;
  }

 private:
  offstage::Milliseconds save_interval_;
  std::set<Cell> walls_;
  std::set<Cell> saved_;
  std::vector<offstage::Reply<std::size_t>> awaiting_save_;
};

int main() {
  offstage::Service<Level> level{offstage::threads(offstage::service<Level>(20ms))};

  int walls_drawn = 0;
  level.on<Built>([&](Built /*event*/) { ++walls_drawn; });
  for (int y = -1; y <= 1; ++y) level.submit<Build>({.wall = {1, y}});

  // Requests are handled in order, so these see all three walls.
  auto saved = level.submit<AwaitSave>({});
  auto detour = level.submit<Route>({.from = {0, 0}, .to = {2, 0}});
  auto hopeless = level.submit<Route>({.from = {0, 0}, .to = {1, 0}});

  while (!hopeless.settled() || !saved.settled()) {
    level.pump(1ms);
    if (detour.settled()) level.interrupt();  // Give up, and still reply.
    std::this_thread::sleep_for(16ms);        // Your frame.
  }

  const int length = detour.get().value().value();
  std::printf("%d walls; the way round takes %d steps\n", walls_drawn, length);
  return walls_drawn == 3 && saved.get() == 3U && length == 6 && !hopeless.get().value() ? 0 : 1;
}
