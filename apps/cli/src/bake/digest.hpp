#pragma once

#include <array>
#include <memory>
#include <string>

#include "offstage/universe/heightfield.hpp"

struct XXH3_state_s;

namespace offstage::cli::bake {

/// XXH3-128, most significant byte first.
using TileHash = std::array<unsigned char, 16>;

/// Hashes `elevations`, `cover` and `water`, end to end. Any thread may call this.
TileHash hash_tile(const universe::Heightfield& tile);

/// The hash of a run of tiles' hashes. In two steps, tiles can be hashed in any order, anywhere.
class Digest {
 public:
  Digest();
  void add(const TileHash& hash);
  /// 32 hexadecimal digits.
  std::string hex() const;

 private:
  std::shared_ptr<XXH3_state_s> state_;
};

}  // namespace offstage::cli::bake
