#pragma once

// A render script, as docs/render-scripts.md describes it.

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "offstage/render/reports.hpp"
#include "render/json_input.hpp"
#include "render/pattern.hpp"

namespace offstage::cli::script {

struct Request {
  /// The fields and the type.
  Json message;
  /// The text for `serialized`. Steps that name one file share it.
  std::shared_ptr<const std::string> graph;
  std::optional<render::Picture> image;
  std::optional<Json> result;
  std::optional<std::string> error;
  bool hold = false;
  std::optional<std::string> label;
};

struct Lanes {
  std::string array;
  std::uint32_t row = 0;
  std::uint32_t lane = 0;
  std::vector<double> values;
};

struct Commit {};
struct Pending {
  std::vector<std::string> labels;
};
struct Replies {
  std::vector<std::string> labels;
};
struct Write : Lanes {};
struct Read : Lanes {};
struct Frame {};
struct Pixels {
  render::Picture picture;
  int tolerance = 0;
};
struct Still {};
struct Profile {
  std::vector<Pattern> names;
};

using Op =
    std::variant<Request, Commit, Pending, Replies, Write, Read, Frame, Pixels, Still, Profile>;

struct Step {
  /// As in `step 3 (request create-rows)`.
  std::string name;
  Op op;
};

struct Script {
  render::Size canvas;
  std::uint32_t arena_bytes = 0;
  bool on_demand = false;
  std::vector<Step> steps;
  std::map<std::filesystem::path, std::shared_ptr<const std::string>> graphs;
  /// What looks like a slip, but does not stop it from running.
  std::vector<std::string> warnings;
};

/// Reads and checks the whole script, and the graphs that it names. An error names the step.
Result<Script> read_script(const std::filesystem::path& path);

}  // namespace offstage::cli::script
