#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "offstage/search/game.hpp"

namespace offstage::search {

enum class Preset : std::uint8_t {
  standard,
  /// Plain batched PUCT with a new tree for each request, to measure against.
  reference,
};

struct Settings {
  Preset preset = Preset::standard;
  /// From 1 to 256. WebAssembly uses one, whatever this says.
  int threads = 1;
  /// The most positions in one call of the net, up to 4,096. 0 leaves it to the backend.
  int batch = 0;
  /// From 4 to 16,384, or to 1,024 in WebAssembly. Trees and caches take five eighths of it at
  /// most, and leave the rest for the nets and their runtime.
  int memoryMiB = 256;
  /// PUCT's constant, up to 100. A higher one tries more moves. 0 leaves it to the preset.
  float exploration = 0;
  /// From 1 to 1,000: in place of the game's evaluator, equal priors and the mean of this many
  /// random playouts. It is refused with a net.
  int playouts = 0;

  static constexpr std::array<std::string_view, 6> optional_fields{
      "preset", "threads", "batch", "memoryMiB", "exploration", "playouts"};

  bool operator==(const Settings&) const = default;
};

/// One way to run a net.
struct Backend {
  std::string name{};
  /// ONNX Runtime's execution provider. Empty means `name`.
  std::string ep{};
  /// In a browser, the URL of onnxruntime-web's module. Natively the path of ONNX Runtime's
  /// library, or empty for the usual one.
  std::string module{};
  /// In a browser, the URL of that module's binary.
  std::string wasm{};

  static constexpr std::array<std::string_view, 3> optional_fields{"ep", "module", "wasm"};

  bool operator==(const Backend&) const = default;
};

/// How to read an ONNX net, where its shapes do not say. An empty field is left to the loader,
/// whose error names any that it needs. docs/onnx.md has the details. Experimental.
struct NetForm {
  /// The names of these outputs.
  std::string policy{};
  std::string value{};
  std::string margin{};
  /// What the value holds: "expected" outcomes, "chances" of winning, or a win, a draw and a loss
  /// in an order such as "wdl".
  std::string outcomes{};
  /// The order of the input's planes, rows and columns, such as "chw" or "hwc".
  std::string layout{};
  /// "up" if the net's first row is the game's last.
  std::string rows{};
  /// The net's planes as sums of the game's, which are a, b and so on: such as "a-b" or "a/b/1".
  std::string planes{};

  static constexpr std::array<std::string_view, 7> optional_fields{
      "policy", "value", "margin", "outcomes", "layout", "rows", "planes"};

  bool operator==(const NetForm&) const = default;
};

/// A search ends at the first limit that it meets, or when it is interrupted. 0 is no limit, and
/// with neither a time nor a number of simulations it ends after 200,000 of them.
struct Limits {
  double budgetS = 0;
  std::uint32_t maxSims = 0;
  /// Positions that are given to the evaluator.
  std::uint32_t maxEvals = 0;
  /// Makes the search reproducible: it forgets all earlier work, and uses one thread.
  std::optional<std::uint64_t> seed{};

  static constexpr std::array<std::string_view, 3> optional_fields{"budgetS", "maxSims",
                                                                   "maxEvals"};
};

/// What one request did. A kept tree's earlier work is not counted.
struct Work {
  std::uint64_t sims = 0;
  /// Those of `sims` that ended in a finished game or a proven line.
  std::uint64_t provenSims = 0;
  std::uint64_t evals = 0;
  /// New nodes, and the root.
  std::uint64_t nodes = 0;
  double elapsedS = 0;
};

/// A legal move, as the search sees it.
struct Move {
  Action action = 0;
  float prior = 0;
  /// With those of a kept tree.
  std::uint32_t visits = 0;
  /// The mover's expected outcome after it. 0 with no visits.
  float q = 0;
  /// `q` is exact.
  bool proven = false;
};

struct Ready {
  /// The model's size.
  std::uint64_t bytes = 0;
  /// The name of the backend in use, or "builtin".
  std::string backend{};
  int batch = 0;
  bool margin = false;
  std::vector<std::string> outputs{};
  /// "name: reason", for each backend that was tried and failed.
  std::vector<std::string> fallbacks{};
};

/// As a `modelUrl`, the net that comes with the game.
inline constexpr const char* shipped_model = "shipped";
/// As a `modelUrl`, the game's own evaluator.
inline constexpr const char* builtin_model = "builtin";

/// Loads the main evaluator, and drops the coach.
struct Init {
  static constexpr std::string_view name = "search.init";
  static constexpr int version = 2;
  using Response = Ready;

  /// A safetensors or ONNX file: natively a path or a file: URL. Or `shipped_model`. Empty means
  /// `builtin_model`.
  std::string modelUrl{};
  /// Best first. Natively, none means "cpu".
  std::vector<Backend> backends{};
  Settings settings{};
  NetForm form{};

  static constexpr std::array<std::string_view, 4> optional_fields{"modelUrl", "backends",
                                                                   "settings", "form"};

  bool operator==(const Init&) const = default;
};

/// Loads the net that advises in place of the main one, or with no URL drops it.
struct Coach {
  static constexpr std::string_view name = "search.coach";
  static constexpr int version = 2;
  /// Empty for a drop.
  using Response = Ready;

  std::string modelUrl{};
  NetForm form{};

  static constexpr std::array<std::string_view, 1> optional_fields{"form"};
};

struct Choice {
  Action action = 0;
  /// The mover's expected outcome.
  float value = 0;
  /// By ascending id. With only one, nothing was searched.
  std::vector<Move> moves{};
  Work work{};
  /// As they are now: a backend that fails gives way to the next.
  std::string backend{};
  int batch = 0;
  /// Simulations a second, in the latest search that was long enough to tell.
  std::optional<double> rate{};
};

inline constexpr int max_level = 5;

/// Chooses a move, with the main evaluator.
template <Game G>
struct Search {
  static constexpr std::string_view name = "search.search";
  static constexpr int version = 2;
  using Response = Choice;

  G::Setup setup;
  Limits limits{};
  /// From 1, the easiest, to `max_level`; or 0 for full strength. A level has limits of its own, so
  /// that it is as strong on any machine. Of `limits` it takes only the seed.
  int level = 0;

  static constexpr std::array<std::string_view, 2> optional_fields{"limits", "level"};
};

struct Hunch {
  /// The move with the highest prior.
  Action action = 0;
  float value = 0;
  std::optional<float> margin{};
  /// By ascending id, with no visits.
  std::vector<Move> moves{};
};

/// Asks the adviser's evaluator once, and does not search.
template <Game G>
struct Policy {
  static constexpr std::string_view name = "search.policy";
  static constexpr int version = 1;
  using Response = Hunch;

  G::Setup setup;
};

struct Analysis {
  /// By ascending id. With fewer than two, nothing was searched.
  std::vector<Move> moves{};
  /// Of those with a visit, the one with the highest `q`, which wins soonest or loses latest; and
  /// that in words.
  std::optional<Action> best{};
  std::string bestText{};
  Work work{};
};

/// Searches with the adviser, and gives weak moves enough visits to be graded too.
template <Game G>
struct Analyze {
  static constexpr std::string_view name = "search.analyze";
  static constexpr int version = 1;
  using Response = Analysis;

  G::Setup setup;
  Limits limits{};
};

struct Rating {
  /// The move's `q` less the best one's, so never above 0.
  std::optional<float> delta{};
  /// Why there is no `delta`.
  std::string reason{};
  Analysis analysis{};
  /// The move is a proven win or loss, and the best move's `q` is about the same. But that wins
  /// sooner or by more, or loses later or by less.
  bool outdone = false;
};

/// An analysis that dwells on one move, and grades it.
template <Game G>
struct Rate {
  static constexpr std::string_view name = "search.rate";
  static constexpr int version = 2;
  using Response = Rating;

  G::Setup setup;
  Action action = 0;
  Limits limits{};
};

}  // namespace offstage::search
