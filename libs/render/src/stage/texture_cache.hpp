#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "offstage/gpu/formats.hpp"
#include "offstage/render/detail/platform.hpp"
#include "offstage/render/upload.hpp"
#include "stage/compact_texels.hpp"

namespace offstage::render::detail {

/// A bitmap, or else raw texels, and where it goes.
struct Patch {
  gpu::Region region{};
  std::shared_ptr<const Bitmap> bitmap{};
  Texels texels{};
  /// Of its texture's format, if a graph declared that when it came.
  std::optional<gpu::Block> block{};
  /// In place of `texels`, only inside a `TextureCache`.
  std::optional<CompactTexels> compact{};

  /// Fails as TEXTURE, unless WebGPU will make the copy.
  Result<void> check(const gpu::TextureOptions& texture) const;
  /// As much of its region as a texture that has shrunk still has. None if that is nothing, or if
  /// it would not suit the texture at any size.
  std::optional<gpu::Region> part_in(const gpu::TextureOptions& texture) const;
  /// `part` is its region, or the top left of that.
  void copy_to(const gpu::Device& device, const gpu::Texture& texture,
               const gpu::Region& part) const;
};

/// Writes the top left of an image of that size, as far as the region reaches.
void write_top_left(const gpu::Device& device, const gpu::Texture& texture,
                    std::span<const std::byte> texels, Size size, const gpu::Region& region);

/// All that has been uploaded, for textures that are made later.
class TextureCache {
 public:
  /// By level and layer, and then oldest first.
  using Patches = std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Patch>>;

  /// Fails as TEXTURE if `add` would keep too many. Neither takes an empty patch.
  Result<void> check_room(const std::string& name, const Patch& patch) const;
  /// Drops those that it covers. A bitmap also replaces another that starts at the same texel.
  void add(const std::string& name, Patch patch);
  void erase(const std::string& name) { by_name_.erase(name); }

  void for_each(const std::string& name, const std::function<void(const Patch&)>& visit) const;

 private:
  std::map<std::string, Patches> by_name_;
};

}  // namespace offstage::render::detail
