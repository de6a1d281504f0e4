#include "offstage/render/renderer.hpp"

#include "native/service.hpp"
#include "offstage/detail/relay.hpp"
#include "rows/publisher.hpp"

namespace offstage::render {
namespace detail {
namespace {

namespace core = offstage::detail;

Result<EngineOptions> engine_options(const RendererOptions& options) {
  return Canvas::check_size(options.size)
      .and_then([&] { return Memory::make(options.arena_bytes, true); })
      .transform([&](std::shared_ptr<Memory> memory) {
        return EngineOptions{.memory = std::move(memory),
                             .size = options.size,
                             .on_demand = options.on_demand,
                             .keep_picture = options.keep_picture,
                             .log = options.log};
      });
}

Handle handle_of(Graph graph) { return Handle(std::make_shared<Graph>(std::move(graph))); }

}  // namespace

/// Sees a request through, and settles the caller's job, which is not its parent: cancelling that
/// must not lose a reply that the client's copy of the rows has to follow.
template <class From, class To>
class Follower final : public core::Relay {
 public:
  /// `is_wanted` is false if the caller has cancelled.
  using Follow = std::function<Result<To>(Result<From>, bool is_wanted)>;

  Follower(Follow follow, core::JobHandle callers)
      : follow_(std::move(follow)), callers_(std::move(callers)) {}
  Follower(Follower&&) = delete;

  /// With no reply, the renderer has been destroyed, which drops callbacks.
  ~Follower() override {
    if (callers_->returned()) return;
    core::drop_callbacks(*callers_);
    core::fail_relay(*callers_, {ErrorCode::terminated, "the renderer was destroyed"});
  }

 private:
  void on_child(core::JobRecord& parent, core::JobRecord& child, std::size_t /*index*/) override {
    settle_relay(*callers_, follow_(core::take_result<From>(child), !callers_->settled()));
    settle_relay(parent, Result<void>());
  }

  Follow follow_;
  core::JobHandle callers_;
};

struct Client {
  Client(RendererOptions options, const Result<EngineOptions>& engine)
      : memory(engine ? engine->memory : *Memory::make(Arena::alignment, true)),
        publisher(std::make_shared<Publisher>(memory->mailbox())),
        service(
            threads(offstage::service<RenderService>(engine, options.window, options.refresh_rate)),
            {.inbox = options.inbox,
             .wake = std::move(options.wake),
             .log = std::move(options.log),
             .trace = options.trace}) {}

  template <class R>
  Job<void> submit(R request) {
    auto reply = service.submit(std::move(request));
    core::JobHandle job = core::relay_job<void>(service.inbox());
    follow(*job, core::release_handle(reply));
    return core::JobAccess::wrap<void>(std::move(job));
  }

  /// For a request that changes arrays or objects. No cancel stops it, and `on_reply` runs on this
  /// thread even if nobody takes the result.
  template <class To, class R>
  Job<To> see_through(R request, Follower<typename R::Response, To>::Follow on_reply) {
    core::JobHandle callers = core::relay_job<To>(service.inbox());
    const core::JobHandle follower =
        make_relay_job(core::inbox_of(service.inbox()), core::result_info<void>,
                       std::make_unique<Follower<typename R::Response, To>>(std::move(on_reply),
                                                                            core::share(*callers)));
    auto reply = service.submit(std::move(request));
    adopt(*follower, core::release_handle(reply), 0);
    return core::JobAccess::wrap<To>(std::move(callers));
  }

  std::shared_ptr<Memory> memory;
  /// Shared with the jobs that update it, which may outlive this.
  std::shared_ptr<Publisher> publisher;
  Service<RenderService> service;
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
  return client_->see_through<Rows>(
      CreateRows{{std::move(spec)}, true},
      [publisher = client_->publisher](const Result<Created>& reply, bool /*is_wanted*/) {
        return reply.transform(
            [&](const Created& made) { return Rows(publisher->track(made.rows.front())); });
      });
}

Job<void> Renderer::delete_rows(const Rows& rows) {
  const std::shared_ptr<OwnRows> own = client_->publisher->find(rows.name());
  if (!own) return client_->submit(DeleteRows{rows.name()});
  ++own->unanswered_deletes;
  return client_->see_through<void>(
      DeleteRows{rows.name()},
      [publisher = client_->publisher, own](const Result<Done>& reply, bool /*is_wanted*/) {
        --own->unanswered_deletes;
        return reply.transform([&](Done) { publisher->forget(own->descriptor); });
      });
}

Job<std::uint32_t> Renderer::allocate_object(const Rows& rows, std::uint32_t count) {
  return client_->see_through<std::uint32_t>(
      AllocateObject{rows.name(), count, true},
      [publisher = client_->publisher, weak = std::weak_ptr(client_), count](
          const Result<Allocated>& reply, bool is_wanted) {
        return reply.transform([&](const Allocated& made) {
          const auto& [id, array] = made.object;
          const std::shared_ptr<OwnRows> own = publisher->track(array);
          if (is_wanted) {
            own->objects[id] = count;
          } else if (const auto client = weak.lock()) {
            client->submit(DeleteObject{array.name, id});  // Nobody else knows its id.
          }
          return id;
        });
      });
}

Job<void> Renderer::delete_object(const Rows& rows, std::uint32_t id) {
  // At once, so that no later publication brings its rows back.
  if (const std::shared_ptr<OwnRows> own = client_->publisher->find(rows.name())) {
    if (const auto object = own->objects.extract(id)) {
      std::ranges::fill(Rows(own).write<std::byte>(id, object.mapped()), std::byte{0});
    }
  }
  return client_->see_through<void>(
      DeleteObject{rows.name(), id},
      [](const Result<Done>& reply, bool /*is_wanted*/) { return reply.transform([](Done) {}); });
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

Job<void> Renderer::upload_texels(Upload upload) {
  const gpu::Region region{upload.x,      upload.y,     upload.width,
                           upload.height, upload.layer, upload.mip_level};
  auto patch = std::make_shared<Patch>(region, nullptr, std::move(upload.texels));
  return client_->submit(UploadTexture{std::move(upload.texture), Handle(std::move(patch))});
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
