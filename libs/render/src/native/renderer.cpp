#include "offstage/render/renderer.hpp"

#include "native/service.hpp"
#include "offstage/coroutine.hpp"
#include "rows/publisher.hpp"

namespace offstage::render {
namespace detail {
namespace {

Result<EngineOptions> engine_options(const RendererOptions& options) {
  return Canvas::check_size(options.size)
      .and_then([&] { return Memory::make(options.arena_bytes, true); })
      .transform([&](std::shared_ptr<Memory> memory) {
        return EngineOptions{.memory = std::move(memory),
                             .size = options.size,
                             .on_demand = options.on_demand,
                             .keep_picture = options.keep_picture,
                             .extended_range = options.extended_range,
                             .baseline = options.baseline,
                             .log = options.log};
      });
}

Handle handle_of(Graph graph) { return Handle(std::make_shared<Graph>(std::move(graph))); }

Workers render_thread(const Result<EngineOptions>& engine, const RendererOptions& options) {
  return threads(service<RenderService>(engine, options.window, options.refresh_rate),
                 {.name = "offstage-draw", .priority = ThreadPriority::normal});
}

Job<void> follow_deletion(const Inbox& /*inbox*/, Job<void> reply,
                          std::shared_ptr<Publisher> publisher, std::shared_ptr<OwnRows> own) {
  ++own->unanswered_deletes;
  const Result<void> deleted = co_await reply;
  --own->unanswered_deletes;
  co_await deleted;
  publisher->forget(own->descriptor);
}

}  // namespace

struct Client {
  Client(RendererOptions options, const Result<EngineOptions>& engine)
      : memory(engine ? engine->memory : *Memory::make(Arena::alignment, true)),
        publisher(std::make_shared<Publisher>(memory->mailbox())),
        service(render_thread(engine, options), {.inbox = options.inbox,
                                                 .wake = std::move(options.wake),
                                                 .log = std::move(options.log),
                                                 .trace = options.trace}) {}

  template <class R>
  Job<void> submit(R request) {
    return service.submit(std::move(request)).transform([](std::monostate) {});
  }

  /// The result of `job`, in a job whose `cancel` does not reach it: the client's copy of the rows
  /// has to follow each change. Replies come in order, so it waits for an empty request instead.
  template <class T>
  Job<T> see_through(Job<T> job) {
    return service.submit(Fence()).transform(
        [job = std::move(job)](std::monostate) mutable { return job.get(); });
  }

  std::shared_ptr<Memory> memory;
  /// Shared with the jobs that update it, which may outlive this.
  std::shared_ptr<Publisher> publisher;
  Service<RenderService> service;
};

/// Releases an object whose job was cancelled, since nobody else knows its id.
struct Reservation {
  ~Reservation() {
    const std::shared_ptr<Client> alive = client.lock();
    if (alive && unclaimed) alive->service.submit(DeleteObject{unclaimed->descriptor.name, id});
  }

  std::weak_ptr<Client> client;
  /// The object's array, from the reply until the caller has the id.
  std::shared_ptr<OwnRows> unclaimed{};
  std::uint32_t id = 0;
};

}  // namespace detail

using namespace detail;

Renderer::Renderer(RendererOptions options) {
  const Result<EngineOptions> engine = engine_options(options);
  client_ = std::make_shared<Client>(std::move(options), engine);
}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Job<DeviceInfo> Renderer::ready() { return client_->service.submit(Ready()); }
const Inbox& Renderer::inbox() const { return client_->service.inbox(); }
std::size_t Renderer::pump(Milliseconds budget) { return client_->service.pump(budget); }

Job<Rows> Renderer::create_rows(RowsSpec spec) {
  const auto track = [publisher = client_->publisher](const Created& made) {
    return Rows(publisher->track(made.rows.front()));
  };
  return client_->see_through(
      client_->service.submit(CreateRows{{std::move(spec)}, true}).transform(track));
}

Job<void> Renderer::delete_rows(const Rows& rows) {
  Job<void> reply = client_->submit(DeleteRows{rows.name()});
  const std::shared_ptr<OwnRows> own = client_->publisher->find(rows.name());
  if (!own) return reply;
  return client_->see_through(follow_deletion(inbox(), std::move(reply), client_->publisher, own));
}

Job<std::uint32_t> Renderer::allocate_object(const Rows& rows, std::uint32_t count) {
  const auto object = std::make_shared<Reservation>(client_);
  const auto track = [object, publisher = client_->publisher](const Allocated& made) {
    object->unclaimed = publisher->track(made.object.rows);
    object->id = made.object.id;
  };
  const auto claim = [object, count] {
    std::exchange(object->unclaimed, nullptr)->objects[object->id] = count;
    return object->id;
  };
  Job<Allocated> reply = client_->service.submit(AllocateObject{rows.name(), count, true});
  return client_->see_through(reply.transform(track)).transform(claim);
}

Job<void> Renderer::delete_object(const Rows& rows, std::uint32_t id) {
  // At once, so that no later publication brings its rows back.
  if (const std::shared_ptr<OwnRows> own = client_->publisher->find(rows.name())) {
    if (const auto object = own->objects.extract(id)) {
      std::ranges::fill(Rows(own).write<std::byte>(id, object.mapped()), std::byte{0});
    }
  }
  return client_->see_through(client_->submit(DeleteObject{rows.name(), id}));
}

void Renderer::publish() { client_->publisher->publish(); }

Job<void> Renderer::sync_rows(const Rows& rows, std::uint32_t first, std::uint32_t count) {
  return client_->submit(SyncRows{rows.name(), first, count});
}

Job<std::string> Renderer::compile(Graph graph) {
  return client_->service.submit(CompileGraph{.graph = handle_of(std::move(graph))});
}

Job<std::string> Renderer::compile(std::string text) {
  return client_->service.submit(CompileGraph{.text = std::move(text)});
}

Job<void> Renderer::switch_to(std::string id) {
  return client_->submit(SwitchLoadout{.id = std::move(id)});
}

Job<void> Renderer::show(Graph graph) {
  return client_->submit(SwitchLoadout{.graph = handle_of(std::move(graph))});
}

Job<void> Renderer::delete_graph(std::string id) {
  return client_->submit(DeleteGraph{std::move(id)});
}

Job<void> Renderer::upload_texels(Upload upload) { return upload_all({&upload, 1}); }

Job<void> Renderer::upload_all(std::span<Upload> uploads) {
  auto patches = std::make_shared<UploadTexture::Patches>();
  patches->reserve(uploads.size());
  for (Upload& upload : uploads) {
    const gpu::Region region{upload.x,      upload.y,     upload.width,
                             upload.height, upload.layer, upload.mip_level};
    patches->emplace_back(std::move(upload.texture), Patch{region, {}, std::move(upload.texels)});
  }
  return client_->submit(UploadTexture{Handle(std::move(patches))});
}

Job<void> Renderer::delete_texture(std::string texture) {
  return client_->submit(DeleteTexture{std::move(texture)});
}

Job<void> Renderer::play() { return client_->submit(SetPlaying{true}); }
Job<void> Renderer::pause() { return client_->submit(SetPlaying{false}); }
Job<void> Renderer::set_fps(std::uint32_t fps) { return client_->submit(SetFps{fps}); }
Job<void> Renderer::set_visible(bool visible) { return client_->submit(SetVisible{visible}); }
Job<void> Renderer::resize(Size size) { return client_->submit(Resize{size}); }
Job<bool> Renderer::draw_frame() { return client_->service.submit(DrawFrame()); }

void Renderer::skip_render(bool skip) { client_->memory->signal(Lane::skip_render) = skip ? 1 : 0; }

Signals Renderer::signals() const {
  const Memory& memory = *client_->memory;
  return {memory.signal(Lane::delta_time), memory.signal(Lane::frame_count),
          memory.signal(Lane::elapsed_time), memory.signal(Lane::target_fps)};
}

Job<Picture> Renderer::read_picture() { return client_->service.submit(ReadPicture()); }

Job<Buffer<std::byte>> Renderer::read_buffer(std::string id, std::uint64_t offset,
                                             std::uint64_t size) {
  return client_->service.submit(ReadBuffer{std::move(id), offset, size});
}

Job<bool> Renderer::set_profiler(bool enabled) {
  return client_->service.submit(SetProfiler{enabled});
}
Job<Counters> Renderer::counters() { return client_->service.submit(GetCounters()); }
Job<void> Renderer::lose_device() { return client_->submit(LoseDevice()); }

void Renderer::on_profile(std::function<void(Profile)> callback) {
  client_->service.on<Profile>(std::move(callback));
}

void Renderer::on_device_change(std::function<void(DeviceChange)> callback) {
  client_->service.on<DeviceChange>(std::move(callback));
}

}  // namespace offstage::render
