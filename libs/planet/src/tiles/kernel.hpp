#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "offstage/gpu/commands.hpp"
#include "offstage/gpu/readback.hpp"
#include "offstage/universe/source.hpp"

namespace offstage::planet::detail {

/// The tile kernel and its buffers. It belongs to the device's thread.
class TileKernel {
 public:
  TileKernel(gpu::Device device, gpu::Program program, std::size_t most_tiles);

  bool holds_body_of(const universe::TileOrder& order) const;
  /// Fails if the order's surface or graph is not valid. It builds a graph that the order lacks.
  Result<void> upload_body_of(const universe::TileOrder& order);

  /// One dispatch for the body that it holds, and one read of all its tiles.
  Job<gpu::LentBytes> run(std::span<const universe::HeightfieldRequest> requests);

  /// Tile `index` of what `run` gave.
  static universe::Heightfield unpack(std::span<const std::byte> bytes, std::size_t index,
                                      const universe::Region& region);

 private:
  gpu::Slice buffer_with(std::span<const std::byte> bytes, std::uint64_t usage) const;

  gpu::Device device_;
  gpu::Buffer orders_;
  gpu::Buffer tiles_;
  gpu::Reader reader_;
  gpu::Dispatch dispatch_;
  std::optional<universe::TileOrder> uploaded_;
};

inline bool is_same_body(const universe::TileOrder& a, const universe::TileOrder& b) {
  return a.surface == b.surface && a.drainage == b.drainage;
}

}  // namespace offstage::planet::detail
