#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "offstage/buffer.hpp"
#include "offstage/inbox.hpp"
#include "offstage/job.hpp"
#include "offstage/log.hpp"
#include "offstage/render/graph.hpp"
#include "offstage/render/reports.hpp"
#include "offstage/render/rows.hpp"
#include "offstage/render/upload.hpp"
#include "offstage/render/window.hpp"
#include "offstage/trace.hpp"

namespace offstage::render {
namespace detail {

struct Client;

}  // namespace detail

struct RendererOptions {
  /// In pixels.
  Size size{1280, 720};
  Window window{};
  /// The room for all rows. It never grows, and costs memory only as far as it is used.
  std::uint32_t arena_bytes = 64U << 20U;
  /// Ticks in a second, where no window paces them. 0 for as many as the GPU can take.
  double refresh_rate = 60;
  /// Draws only after a change: a `publish` that carries rows, a switch, an upload or a resize.
  bool on_demand = false;
  /// Costs a copy in each frame, so that `read_picture` gives what a window last showed. Otherwise
  /// it draws a frame for the purpose, or, if that could change anything, frames are kept anyway.
  bool keep_picture = false;
  /// These mean what they do in ServiceOptions.
  const Inbox* inbox = nullptr;
  std::function<void()> wake{};
  Log log = log_warnings;
  Trace* trace = nullptr;
  /// Asks for a canvas that holds values above 1. `ready` tells whether there is one.
  bool extended_range = false;
  /// Keeps to WebGPU's default limits, and to the features for timestamps and indirect draws, so
  /// that a graph which needs more of a GPU is refused on this one too.
  bool baseline = false;
};

/// A renderer on a thread of its own, which draws the active graph from the rows last published.
///
///     Renderer renderer({.size = {640, 480}});
///     Rows quads = renderer.create_rows({"quads", 100, sizeof(Quad)}).get().value();
///     renderer.show(graph);
///     while (running) { animate(quads.write<Quad>()); renderer.publish(); renderer.pump(1ms); }
///
/// Requests are served in order, between frames, and no call here waits for one. An Error's
/// `detail` is the protocol's code, such as "GRAPH_CYCLE". It belongs to the thread that made it.
/// Cancelling a request gives up its result, and may not stop it.
class Renderer {
 public:
  explicit Renderer(RendererOptions options = {});
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  /// Blocks until the thread has stopped.
  ~Renderer();

  /// Settles once the renderer has started, or says why it could not.
  Job<DeviceInfo> ready();

  const Inbox& inbox() const;
  std::size_t pump(Milliseconds budget = forever);

  /// Creates an array of zeros, or grows it. Arrays never shrink, and do not grow to a size at
  /// which the active graph cannot be drawn.
  Job<Rows> create_rows(RowsSpec spec);
  Job<void> delete_rows(const Rows& rows);
  /// Reserves `count` rows, growing the array if need be, and gives the first. If the job is
  /// cancelled, they are released.
  Job<std::uint32_t> allocate_object(const Rows& rows, std::uint32_t count = 1);
  /// Zeroes its rows for the next `publish`, and releases them.
  Job<void> delete_object(const Rows& rows, std::uint32_t id);

  /// Hands over all the rows that have been written since the last call. A frame shows all of them
  /// or none, and no later request is served before they arrive. It copies them, and neither waits
  /// nor allocates.
  void publish();
  /// Uploads rows again as they were published, over whatever shaders have written there.
  Job<void> sync_rows(const Rows& rows, std::uint32_t first, std::uint32_t count);

  /// Plans a graph, stores it in place of any with its id, and gives that id.
  Job<std::string> compile(Graph graph);
  Job<std::string> compile(std::string text);
  /// Makes a stored graph the active one. Until it is built the old one goes on drawing, and later
  /// requests wait; if it fails, the old one stays. Its progress counts pipelines.
  Job<void> switch_to(std::string id);
  /// `compile` and `switch_to` in one.
  Job<void> show(Graph graph);
  /// An active graph goes on drawing.
  Job<void> delete_graph(std::string id);

  /// The renderer keeps the texels for textures that it makes later, until they are covered by
  /// another upload or deleted.
  Job<void> upload_texels(Upload upload);
  /// Several in one request, which costs this thread less. It takes their texels, and stops at the
  /// first that is refused.
  Job<void> upload_all(std::span<Upload> uploads);
  Job<void> delete_texture(std::string texture);

  Job<void> play();
  Job<void> pause();
  /// Up to 1,000. 0 removes the cap.
  Job<void> set_fps(std::uint32_t fps);
  /// A hidden renderer does not tick, whether or not it is paused.
  Job<void> set_visible(bool visible);
  Job<void> resize(Size size);
  /// Draws one frame, even if paused, and settles once the GPU has done it. False if there is no
  /// active graph, or rendering is skipped.
  Job<bool> draw_frame();
  /// While set, the clock ticks and nothing is drawn. It takes effect at once.
  void skip_render(bool skip);
  Signals signals() const;

  /// Neither changes anything, or holds up frames or later requests. A size of 0 reaches to the end
  /// of the buffer.
  Job<Picture> read_picture();
  Job<Buffer<std::byte>> read_buffer(std::string id, std::uint64_t offset = 0,
                                     std::uint64_t size = 0);

  /// Gives whether the device can be profiled.
  Job<bool> set_profiler(bool enabled);
  Job<Counters> counters();
  /// Gives the device up, to test how a program bears its loss. A new one is made.
  Job<void> lose_device();

  /// These run during `pump`, in place of any earlier callback.
  void on_profile(std::function<void(Profile)> callback);
  void on_device_change(std::function<void(DeviceChange)> callback);

 private:
  std::shared_ptr<detail::Client> client_;
};

}  // namespace offstage::render
