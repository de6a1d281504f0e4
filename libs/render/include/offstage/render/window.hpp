#pragma once

#include <cstdint>
#include <variant>

namespace offstage::render {

/// Xlib must be set up for threads, as it is by SDL and from libX11 1.8 on.
struct XlibWindow {
  void* display = nullptr;
  std::uint64_t window = 0;
};

struct WaylandWindow {
  void* display = nullptr;
  void* surface = nullptr;
};

struct Win32Window {
  void* instance = nullptr;
  void* window = nullptr;
};

/// A `CAMetalLayer`.
struct MetalLayer {
  void* layer = nullptr;
};

/// A window of yours, which must outlive the renderer; or none.
using Window = std::variant<std::monostate, XlibWindow, WaylandWindow, Win32Window, MetalLayer>;

}  // namespace offstage::render
