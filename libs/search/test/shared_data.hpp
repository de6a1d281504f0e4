#pragma once

// The test data that is kept outside the project. Link `offstage_shared_data`.

#include <zlib.h>

#include <array>
#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "offstage/games/azul.hpp"
#include "support/shared_folder.hpp"

namespace offstage::games {

/// For `json.get<Azul::Setup>()`, and the other way.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Azul::Setup, bag, lid, factories, center,
                                                marker_in_center, walls, pl_color, pl_count, floor,
                                                floor_marker, scores, current_player, first_player,
                                                round_index, is_terminal, exhausted)

}  // namespace offstage::games

namespace offstage::search {

using ::test::shared_data_path;

/// Every JSON value in a file, which may be gzipped.
inline std::vector<nlohmann::json> read_json_lines(const std::filesystem::path& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  std::stringstream text;
  std::array<char, 1 << 16> chunk;
  while (const int size = gzread(file.get(), chunk.data(), chunk.size())) {
    if (size < 0) throw std::runtime_error("cannot read " + path.string());
    text.write(chunk.data(), size);
  }
  std::vector<nlohmann::json> values;
  while (!(text >> std::ws).eof()) text >> values.emplace_back();
  return values;
}

}  // namespace offstage::search
