#include "bake/digest.hpp"

#define XXH_STATIC_LINKING_ONLY  // Lets a state live on the stack.
#include <xxhash.h>

#include <bit>
#include <format>
#include <span>

namespace offstage::cli::bake {

TileHash hash_tile(const universe::Heightfield& tile) {
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  for (const std::span<const std::byte> bytes :
       {std::as_bytes(std::span(tile.elevations)), std::as_bytes(std::span(tile.cover)),
        std::as_bytes(std::span(tile.water))}) {
    XXH3_128bits_update(&state, bytes.data(), bytes.size());
  }
  XXH128_canonical_t hash;
  XXH128_canonicalFromHash(&hash, XXH3_128bits_digest(&state));
  return std::bit_cast<TileHash>(hash);
}

Digest::Digest() : state_(std::make_shared<XXH3_state_t>()) { XXH3_128bits_reset(state_.get()); }

void Digest::add(const TileHash& hash) {
  XXH3_128bits_update(state_.get(), hash.data(), hash.size());
}

std::string Digest::hex() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
  return std::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace offstage::cli::bake
