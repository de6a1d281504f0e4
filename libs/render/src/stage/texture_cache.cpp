#include "stage/texture_cache.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "offstage/gpu/names.hpp"
#include "refusal.hpp"

namespace offstage::render::detail {
namespace {

/// Those that `copyExternalImageToTexture` writes.
constexpr auto bitmap_formats = std::to_array<std::string_view>(
    {"r8unorm", "r16float", "r32float", "rg8unorm", "rg16float", "rg32float", "rgba8unorm",
     "rgba8unorm-srgb", "bgra8unorm", "bgra8unorm-srgb", "rgb10a2unorm", "rgba16float",
     "rgba32float"});

bool covers(const gpu::Region& a, const gpu::Region& b) {
  const auto spans = [](std::uint64_t at, std::uint64_t size, std::uint64_t other_at,
                        std::uint64_t other_size) {
    return at <= other_at && at + size >= other_at + other_size;
  };
  return spans(a.x, a.width, b.x, b.width) && spans(a.y, a.height, b.y, b.height);
}

bool overlap(const gpu::Region& a, const gpu::Region& b) {
  const auto meet = [](std::uint64_t at, std::uint64_t size, std::uint64_t other_at,
                       std::uint64_t other_size) {
    return at < other_at + other_size && other_at < at + size;
  };
  return meet(a.x, a.width, b.x, b.width) && meet(a.y, a.height, b.y, b.height);
}

bool replaces(const Patch& patch, const Patch& old) {
  return covers(patch.region, old.region) ||
         (patch.bitmap && old.bitmap && patch.region.x == old.region.x &&
          patch.region.y == old.region.y);
}

/// A rectangle of that size may end at the edge of its level, within a block.
bool holds(const Patch& patch, const gpu::Block& block) {
  const gpu::Region& region = patch.region;
  const std::size_t bytes = patch.compact ? patch.compact->size() : patch.texels.bytes().size();
  return region.x % block.width == 0 && region.y % block.height == 0 &&
         bytes == block.across(region.width) * block.down(region.height) * block.bytes;
}

/// What its bytes are made of. None for a bitmap, and for what might be texels or blocks.
std::optional<gpu::Block> block_in(const Patch& patch) {
  if (patch.bitmap) return std::nullopt;
  if (patch.block) return holds(patch, *patch.block) ? patch.block : std::nullopt;
  std::optional<gpu::Block> only;
  for (const gpu::Format& format : gpu::formats()) {
    if (format.block.bytes == 0 || !holds(patch, format.block)) continue;
    if (only && only != format.block) return std::nullopt;
    only = format.block;
  }
  return only;
}

/// The texels that show wherever `patch` goes, if there are such and it can be written into them.
auto* backdrop_of(const Patch& patch, auto& patches) {
  const auto top = std::find_if(patches.rbegin(), patches.rend(), [&](const Patch& old) {
    return overlap(old.region, patch.region);
  });
  const auto block = block_in(patch);
  const bool suits =
      top != patches.rend() && covers(top->region, patch.region) && block && holds(*top, *block);
  return suits ? &*top : nullptr;
}

/// Only for sizes that a cache may hold thousands of, and that take a frame no time to read.
void make_compact(Patch& patch) {
  const std::span bytes = patch.texels.bytes();
  if (!patch.block || bytes.size() < 4096 || bytes.size() > 65536) return;
  if (!holds(patch, *patch.block)) return;
  patch.compact = CompactTexels::from(bytes, patch.block->bytes);
  if (patch.compact) patch.texels = {};
}

void write_into(Patch& backdrop, const Patch& patch) {
  if (backdrop.compact) backdrop.texels = std::exchange(backdrop.compact, {})->expand();
  const gpu::Block block = *block_in(patch);
  const std::size_t line = block.across(patch.region.width) * block.bytes;
  const std::size_t pitch = block.across(backdrop.region.width) * block.bytes;
  const std::size_t first = block.down(patch.region.y - backdrop.region.y) * pitch +
                            block.across(patch.region.x - backdrop.region.x) * block.bytes;
  for (std::size_t y = 0; y < block.down(patch.region.height); ++y) {
    std::copy_n(&patch.texels.bytes()[y * line], line, &backdrop.texels.bytes()[first + y * pitch]);
  }
}

std::string fault_in_place(const gpu::Region& region, const gpu::TextureOptions& texture) {
  const std::string level = "level " + std::to_string(region.mip_level);
  if (region.mip_level >= std::min(texture.mip_levels, 32U)) return "it has no " + level;
  const auto at_level = [&](std::uint32_t side) { return std::max(side >> region.mip_level, 1U); };
  const bool is_volume = texture.dimension == WGPUTextureDimension_3D;
  if (region.layer >= (is_volume ? at_level(texture.layers) : texture.layers)) {
    return "it has no layer " + std::to_string(region.layer);
  }
  const gpu::Region whole{0, 0, at_level(texture.width), at_level(texture.height)};
  // The last blocks may reach past the edges.
  const gpu::Block block = gpu::block_of(texture.format);
  const auto fits = [](std::uint64_t first, std::uint64_t count, std::uint64_t side,
                       std::uint64_t step) {
    return first < side && first + count <= (side + step - 1) / step * step;
  };
  const auto is_whole = [](std::uint64_t first, std::uint64_t count, std::uint64_t side,
                           std::uint64_t step) {
    return first % step == 0 && (count % step == 0 || first + count >= side);
  };
  if (fits(region.x, region.width, whole.width, block.width) &&
      fits(region.y, region.height, whole.height, block.height)) {
    if (is_whole(region.x, region.width, whole.width, block.width) &&
        is_whole(region.y, region.height, whole.height, block.height))
      return {};
    return "an upload must be of whole blocks, which are " + std::to_string(block.width) + " by " +
           std::to_string(block.height);
  }
  const auto size_of = [](const gpu::Region& each) {
    return std::to_string(each.width) + " by " + std::to_string(each.height);
  };
  return size_of(region) + " texels at " + std::to_string(region.x) + ", " +
         std::to_string(region.y) + " do not fit its " + level + ", which is " + size_of(whole);
}

std::string fault_in(const Patch& patch, const gpu::TextureOptions& texture) {
  const std::string_view format = gpu::name_of(texture.format);
  if ((texture.usage & WGPUTextureUsage_CopyDst) == 0) return "an upload needs the usage copyDst";
  if (texture.samples != 1 || format.starts_with("depth") || format == "stencil8") {
    return "nothing can be uploaded to depth, stencil or multisamples";
  }
  if (patch.bitmap) {
    if ((texture.usage & WGPUTextureUsage_RenderAttachment) == 0) {
      return "an image needs the usage render";
    }
    if (texture.dimension != WGPUTextureDimension_2D ||
        !std::ranges::contains(bitmap_formats, format)) {
      return "an image cannot be copied to its format or dimension";
    }
  }
  if (std::string fault = fault_in_place(patch.region, texture); !fault.empty()) return fault;
  const gpu::Block block = gpu::block_of(texture.format);
  const std::uint64_t bytes =
      block.across(patch.region.width) * block.down(patch.region.height) * block.bytes;
  if (patch.bitmap || patch.texels.bytes().size() == bytes) return {};
  return "that many texels of " + std::string(format) + " take " + std::to_string(bytes) +
         " bytes, and not " + std::to_string(patch.texels.bytes().size());
}

}  // namespace

Result<void> Patch::check(const gpu::TextureOptions& texture) const {
  const std::string fault = fault_in(*this, texture);
  if (fault.empty()) return {};
  return refuse("TEXTURE", "texture " + quote(texture.label) + ": " + fault);
}

std::optional<gpu::Region> Patch::part_in(const gpu::TextureOptions& texture) const {
  if (check(texture)) return region;
  gpu::TextureOptions endless = texture;
  endless.width = endless.height = ~0U;
  if (!check(endless)) return std::nullopt;
  const std::uint32_t width = std::max(texture.width >> region.mip_level, 1U);
  const std::uint32_t height = std::max(texture.height >> region.mip_level, 1U);
  if (region.x >= width || region.y >= height) return std::nullopt;
  gpu::Region part = region;
  part.width = std::min(region.width, width - region.x);
  part.height = std::min(region.height, height - region.y);
  return part;
}

void Patch::copy_to(const gpu::Device& device, const gpu::Texture& texture,
                    const gpu::Region& part) const {
  if (bitmap) return bitmap->copy_to(device, texture, part);
  write_top_left(device, texture, texels.bytes(), {region.width, region.height}, part);
}

void write_top_left(const gpu::Device& device, const gpu::Texture& texture,
                    std::span<const std::byte> texels, Size size, const gpu::Region& region) {
  const gpu::Block block = gpu::block_of(wgpuTextureGetFormat(texture));
  const std::size_t pitch = block.across(size.width) * block.bytes;
  const std::size_t line = block.across(region.width) * block.bytes;
  const std::size_t rows = block.down(region.height);
  if (line == pitch) return gpu::write_texture(device, texture, texels.first(line * rows), region);
  std::vector<std::byte> part;
  for (std::size_t y = 0; y < rows; ++y) {
    part.append_range(texels.subspan(y * pitch, line));
  }
  gpu::write_texture(device, texture, part, region);
}

Result<void> TextureCache::check_room(const std::string& name, const Patch& patch) const {
  constexpr std::size_t most_patches = 4096;
  const auto texture = by_name_.find(name);
  if (texture == by_name_.end()) return {};
  const auto place = texture->second.find({patch.region.mip_level, patch.region.layer});
  if (place == texture->second.end() || place->second.size() < most_patches ||
      backdrop_of(patch, place->second) != nullptr ||
      std::ranges::any_of(place->second, [&](const Patch& old) { return replaces(patch, old); })) {
    return {};
  }
  return refuse("TEXTURE", "texture " + quote(name) +
                               ": a level keeps at most 4096 uploads; upload texels for all of it "
                               "first, or delete its uploads");
}

void TextureCache::add(const std::string& name, Patch patch) {
  std::vector<Patch>& patches = by_name_[name][{patch.region.mip_level, patch.region.layer}];
  std::erase_if(patches, [&](const Patch& old) { return replaces(patch, old); });
  if (Patch* const backdrop = backdrop_of(patch, patches)) return write_into(*backdrop, patch);
  make_compact(patch);
  patches.push_back(std::move(patch));
}

void TextureCache::for_each(const std::string& name,
                            const std::function<void(const Patch&)>& visit) const {
  const auto found = by_name_.find(name);
  if (found == by_name_.end()) return;
  for (const auto& [place, patches] : found->second) {
    for (const Patch& patch : patches) {
      patch.compact ? visit({patch.region, {}, patch.compact->expand(), patch.block})
                    : visit(patch);
    }
  }
}

}  // namespace offstage::render::detail
