#pragma once

/// @file
/// Experimental: this may change in the next release.

#include <cstddef>
#include <expected>
#include <memory>
#include <span>
#include <string>
#include <vector>

/// Runs small nets in integers, with the same bits on every processor. docs/nets.md gives their
/// layers and their files.
namespace offstage::net {

/// What a net's file says that it is for.
struct Signature {
  std::string game;
  /// One position's, such as {2, 6, 7}.
  std::vector<int> input;
  int actions = 0;
  int players = 0;
  bool has_margin = false;

  /// The product of `input`.
  std::size_t input_size() const;
  /// A logit for each action. Then a value for each player, in the order of play from the mover,
  /// and as many margins if it has them. Values and margins are yet to be put through tanh.
  std::size_t output_size() const;
};

/// Whether the bytes begin as a safetensors file does, and so not as an ONNX one.
bool is_safetensors(std::span<const std::byte> file);

/// Memory that a thread keeps from one run to the next, of any net.
class Scratch {
 public:
  Scratch();
  Scratch(Scratch&&) noexcept;
  Scratch& operator=(Scratch&&) noexcept;
  ~Scratch();

 private:
  friend class Net;
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
};

/// Copies are cheap, and share the weights.
class Net {
 public:
  /// Keeps no reference to `file`. The error says what is wrong with it.
  static std::expected<Net, std::string> load(std::span<const std::byte> file);

  const Signature& signature() const;

  /// `inputs` holds whole positions, and `outputs` has room for as many. A position's outputs do
  /// not depend on the others. Several threads may call it at once, each with its own `scratch`.
  void run(std::span<const float> inputs, std::span<float> outputs, Scratch& scratch) const;

 private:
  struct Model;
  explicit Net(std::shared_ptr<const Model> model) : model_(std::move(model)) {}

  std::shared_ptr<const Model> model_;
};

}  // namespace offstage::net
