// Remeshes the chunks of a voxel world on a pool while the world is being edited.
//
// Each chunk is a Shared value, and an edit replaces it with a changed copy. So a job reads its
// chunk and the six around it with no lock and no copying, whatever the player does meanwhile. Each
// chunk has a Scope, which drops the job for a mesh that has already gone out of date.

#include <array>
#include <cstdint>
#include <cstdio>
#include <map>
#include <offstage/offstage.hpp>
#include <random>
#include <thread>
#include <vector>

using namespace std::chrono_literals;

using Point = std::array<int, 3>;

constexpr int side = 16;
constexpr std::array<Point, 6> directions{
    {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};

Point operator+(Point a, Point b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
Point point_of(int index) { return {index % side, index / side % side, index / side / side}; }

/// Coordinates wrap, so one step outside a chunk is the right voxel of its neighbour.
int index_of(Point point) {
  const auto wrap = [](int coordinate) { return (coordinate + side) % side; };
  return wrap(point[0]) + side * (wrap(point[1]) + side * wrap(point[2]));
}

bool is_inside(Point point) { return point_of(index_of(point)) == point; }

struct Voxels {
  /// 0 is air.
  std::array<std::uint8_t, std::size_t{side} * side * side> blocks;
};

/// One visible face of a block. It has no padding, so a Buffer can hold it.
struct Quad {
  std::uint16_t voxel;
  std::uint8_t direction;
  std::uint8_t block;

  bool operator==(const Quad&) const = default;
};

struct Remesh {
  static constexpr std::string_view name = "voxels.remesh";
  static constexpr int version = 1;
  struct Request {
    offstage::Shared<Voxels> chunk;
    /// In the order of `directions`, and empty at the edge of the world.
    std::array<offstage::Shared<Voxels>, 6> neighbours{};
  };
  struct Response {
    offstage::Buffer<Quad> quads;
  };

  static Response run(const Request& request, offstage::Context& /*context*/) {
    std::vector<Quad> quads;
    for (int voxel = 0; voxel < std::ssize(request.chunk->blocks); ++voxel) {
      const std::uint8_t block = request.chunk->blocks[voxel];
      for (std::uint8_t direction = 0; block != 0 && direction < 6; ++direction) {
        const Point facing = point_of(voxel) + directions[direction];
        const auto& holder = is_inside(facing) ? request.chunk : request.neighbours[direction];
        if (!holder || holder->blocks[index_of(facing)] == 0) {
          quads.push_back({static_cast<std::uint16_t>(voxel), direction, block});
        }
      }
    }
    return {std::move(quads)};
  }
};

class World {
 public:
  /// Flat ground, `size` chunks each way.
  World(offstage::Pool& pool, int size) : pool_(pool) {
    Voxels ground{};
    for (int voxel = 0; voxel < std::ssize(ground.blocks); ++voxel) {
      ground.blocks[voxel] = point_of(voxel)[1] < side / 2 ? 1 : 0;
    }
    const offstage::Shared<Voxels> untouched(ground);
    for (int i = 0; i < size * size; ++i) chunks_[{i % size, 0, i / size}].voxels = untouched;
    for (const auto& [place, chunk] : chunks_) remesh(place, 0);
  }

  void edit(Point place, Point voxel, std::uint8_t block) {
    Chunk& chunk = chunks_.at(place);
    Voxels changed = *chunk.voxels;
    changed.blocks[index_of(voxel)] = block;
    chunk.voxels = offstage::Shared<Voxels>(changed);

    // What the player touches goes ahead of what is merely loading.
    remesh(place, 1);
    for (const Point direction : directions) {
      const bool borders = !is_inside(voxel + direction) && chunks_.contains(place + direction);
      if (borders) remesh(place + direction, 1);
    }
  }

  int stale_meshes() const {
    int stale = 0;
    for (const auto& [place, chunk] : chunks_) {
      stale += offstage::run_inline<Remesh>(request_for(place))->quads == chunk.mesh ? 0 : 1;
    }
    return stale;
  }

 private:
  struct Chunk {
    offstage::Shared<Voxels> voxels;
    offstage::Buffer<Quad> mesh;
    offstage::Scope meshing;
  };

  Remesh::Request request_for(Point place) const {
    Remesh::Request request{.chunk = chunks_.at(place).voxels};
    for (std::size_t direction = 0; direction < directions.size(); ++direction) {
      const auto neighbour = chunks_.find(place + directions[direction]);
      if (neighbour != chunks_.end()) request.neighbours[direction] = neighbour->second.voxels;
    }
    return request;
  }

  void remesh(Point place, int priority) {
    Chunk& chunk = chunks_.at(place);
    chunk.meshing.clear();
    chunk.meshing.add(pool_.submit<Remesh>(request_for(place), {.priority = priority}))
        .then([&chunk](offstage::Result<Remesh::Response> result) {
          if (result) chunk.mesh = std::move(result->quads);
        });
  }

  offstage::Pool& pool_;
  std::map<Point, Chunk> chunks_;
};

int main() {
  offstage::Pool pool{offstage::threads(offstage::registry<Remesh>())};
  constexpr int size = 4;
  World world(pool, size);

  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): the same game each time
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int frame = 0; frame < 30; ++frame) {
    for (int click = 0; click < 10; ++click) {
      world.edit({below(size), 0, below(size)}, {below(side), below(side), below(side)}, below(3));
    }
    pool.pump(1ms);
    std::this_thread::sleep_for(4ms);  // Your frame.
  }
  pool.drain();

  const offstage::Stats stats = pool.stats();
  const int stale = world.stale_meshes();
  std::printf("%s\n%d jobs were overtaken by an edit; %d meshes are out of date\n",
              overlay_line(stats).c_str(), static_cast<int>(stats.canceled), stale);
  return stale;
}
