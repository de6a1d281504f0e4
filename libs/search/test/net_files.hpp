#pragma once

#include <filesystem>
#include <fstream>

#include "offstage/games/connect4.hpp"
#include "protocol_client.hpp"
#include "support/files.hpp"
#include "tiny_onnx.hpp"

namespace offstage::search::detail {

/// With two stones on the board, one column has twice the prior of any other.
inline tiny_onnx::Model connect4_net(int favourite = 4) {
  std::vector<float> policy(7);
  policy[favourite] = 0.34657359F;
  return {.shape = {tiny_onnx::any, 2, 6, 7}, .outputs = {{"value", {0.01F}}, {"policy", policy}}};
}

inline const Json two_stones = {
    {"grid", {".......", ".......", ".......", ".......", ".......", "x.....o"}}};

/// A folder for models, and a client that plays Connect Four.
struct NetFiles : ::testing::Test {
  const ::test::TemporaryFolder temporary;
  std::string folder = temporary.path;
  Client client{{&rules_of<games::ConnectFour>}};

  std::string file(const std::string& bytes, const std::string& name = "net.onnx") const {
    const std::filesystem::path path = folder + "/" + name;
    create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
  }
  std::string refusal_of(const std::string& url) {
    return client.refusal("init", {{"modelUrl", url}});
  }
  std::string refusal_of(const tiny_onnx::Model& model) { return refusal_of(file(model.bytes())); }
};

}  // namespace offstage::search::detail
