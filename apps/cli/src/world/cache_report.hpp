#pragma once

#include <format>
#include <optional>
#include <string>

#include "offstage/universe/tile_cache.hpp"

// Both give nothing for a command that had no cache.
namespace offstage::cli {

/// A field, with a comma before it.
inline std::string cache_as_json(const std::optional<universe::TileCacheStats>& cache) {
  if (!cache) return "";
  return std::format(
      R"(,"cache":{{"hits":{},"misses":{},"invalid":{},"writes":{},"errors":{},"bytes":{}}})",
      cache->hits, cache->misses, cache->invalid, cache->writes, cache->errors, cache->size.bytes);
}

inline std::string cache_as_line(const std::optional<universe::TileCacheStats>& cache) {
  if (!cache) return "";
  return std::format("cache   {} tiles found, {} made, {} written\n", cache->hits, cache->misses,
                     cache->writes);
}

}  // namespace offstage::cli
