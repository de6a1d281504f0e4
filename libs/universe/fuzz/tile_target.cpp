// A row of the tile cache is refused, or gives a sound tile that is stored as the same bytes.

#include <algorithm>
#include <boost/hash2/xxhash.hpp>
#include <cmath>
#include <cstring>

#include "cache/row.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace offstage::universe;

/// A small tile leaves the fuzzer few bytes to search.
constexpr HeightfieldRequest request{.resolution = 3, .border = 1};
constexpr std::size_t checksum_bytes = sizeof(std::uint64_t);

RowBytes with_checksum(Input input) {
  RowBytes row(input.size() + checksum_bytes);
  std::ranges::copy(input, std::as_writable_bytes(std::span(row)).begin());
  boost::hash2::xxhash_64 hash;
  hash.update(row.data(), input.size());
  const std::uint64_t sum = hash.result();
  std::memcpy(&row[input.size()], &sum, checksum_bytes);
  return row;
}

const RowBytes& key() {
  static const RowBytes made = KeyMaker().key_of({.request = request});
  return made;
}

}  // namespace

std::vector<Bytes> seeds() {
  std::vector<Bytes> rows;
  for (const BodyKind kind : {BodyKind::moon, BodyKind::ocean}) {
    const Heightfield tile = generate_heightfield(make_surface({}, kind), request).value();
    const RowBytes row = encode_row(key(), tile);
    rows.emplace_back(std::from_range,
                      std::as_bytes(std::span(row)).first(row.size() - checksum_bytes));
  }
  return rows;
}

bool check(Input input) {
  const RowBytes row = with_checksum(input);
  const std::optional<Heightfield> tile = decode_row(row, key(), request);
  if (!tile) return false;
  require(std::ranges::all_of(tile->elevations, [](float metres) { return std::isfinite(metres); }),
          "every height is finite");
  require(tile->minElevation <= tile->maxElevation, "the extremes are in order");
  require(encode_row(key(), *tile) == row, "the tile is stored as it came");
  return true;
}

}  // namespace fuzz
