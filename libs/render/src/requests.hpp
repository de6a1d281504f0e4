#pragma once

// What the engine can be asked. docs/render-protocol.md describes each.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "offstage/buffer.hpp"
#include "offstage/handle.hpp"
#include "offstage/render/reports.hpp"
#include "refusal.hpp"
#include "rows/row_store.hpp"

namespace offstage::render::detail {

// The engine gives a `Value`. A service's `Response` cannot be void.
#define OFFSTAGE_REQUEST(text, Type)                       \
  static constexpr std::string_view name = "render." text; \
  static constexpr int version = 1;                        \
  using Value = Type;                                      \
  using Response = std::conditional_t<std::is_void_v<Type>, std::monostate, Type>

/// Gives the outcome of opening the device.
struct Ready {
  OFFSTAGE_REQUEST("ready", DeviceInfo);
};

struct Created {
  std::vector<Descriptor> rows{};
  /// The arrays whose moves are staged.
  std::vector<std::string> commit{};
};

struct CreateRows {
  OFFSTAGE_REQUEST("createRows", Created);
  std::vector<RowsSpec> specs{};
  /// The worker copies and commits a move itself.
  bool copy = false;
};

struct CommitRows {
  OFFSTAGE_REQUEST("commitRows", void);
  std::vector<std::string> arrays{};
};

struct DeleteRows {
  OFFSTAGE_REQUEST("deleteRows", void);
  std::string array{};
};

struct Allocated {
  Object object{};
  bool commit = false;
};

struct AllocateObject {
  OFFSTAGE_REQUEST("allocateObject", Allocated);
  std::string array{};
  std::uint32_t count = 1;
  bool copy = false;
};

struct DeleteObject {
  OFFSTAGE_REQUEST("deleteObject", void);
  std::string array{};
  std::uint32_t id = 0;
};

struct SyncRows {
  OFFSTAGE_REQUEST("syncRows", void);
  std::string array{};
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// From a Graph, or else from text.
struct CompileGraph {
  OFFSTAGE_REQUEST("compileGraph", std::string);
  std::string text{};
  Handle graph{};
};

/// To a Graph or a text, which is compiled first, or else to the stored one of that id.
struct SwitchLoadout {
  OFFSTAGE_REQUEST("switchLoadout", void);
  std::string id{};
  std::string text{};
  Handle graph{};
};

struct DeleteGraph {
  OFFSTAGE_REQUEST("deleteGraph", void);
  std::string id{};
};

struct DescribeGraph {
  OFFSTAGE_REQUEST("describeGraph", std::string);
  std::string id{};
};

struct Patch;

struct UploadTexture {
  OFFSTAGE_REQUEST("uploadTexture", void);
  using Patches = std::vector<std::pair<std::string, Patch>>;
  /// Patches, each with the name of its texture.
  Handle patches{};
};

struct DeleteTexture {
  OFFSTAGE_REQUEST("deleteTexture", void);
  std::string texture{};
};

struct SetPlaying {
  OFFSTAGE_REQUEST("setPlaying", void);
  bool playing = true;
};

struct SetVisible {
  OFFSTAGE_REQUEST("setVisible", void);
  bool visible = true;
};

struct SetFps {
  OFFSTAGE_REQUEST("setFps", void);
  std::uint32_t fps = 0;
};

struct SetProfiler {
  OFFSTAGE_REQUEST("setProfiler", bool);
  bool enabled = false;
};

struct Resize {
  OFFSTAGE_REQUEST("resize", void);
  Size size{};
};

struct DrawFrame {
  OFFSTAGE_REQUEST("drawFrame", bool);
};

struct ReadPicture {
  OFFSTAGE_REQUEST("readPicture", Picture);
};

struct ReadBuffer {
  OFFSTAGE_REQUEST("readBuffer", Buffer<std::byte>);
  std::string id{};
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

struct GetCounters {
  OFFSTAGE_REQUEST("getCounters", Counters);
};

struct LoseDevice {
  OFFSTAGE_REQUEST("loseDevice", void);
};

/// Does nothing, in its turn.
struct Fence {
  OFFSTAGE_REQUEST("fence", void);
};

/// A message that cannot be served. It fails in its turn.
struct Malformed {
  using Value = void;
  Error error{};
};

#undef OFFSTAGE_REQUEST

}  // namespace offstage::render::detail
