#include <algorithm>

#include "engine.hpp"
#include "offstage/coroutine.hpp"
#include "refusal.hpp"

namespace offstage::render::detail {

Result<DeviceInfo> Engine::handle(Ready /*request*/) {
  return opened_.and_then([&] { return stage_.device_info(); });
}

void Engine::add_growth(Growth& growth, const Descriptor& array, std::uint64_t rows) const {
  constexpr std::uint32_t within_all_limits = 64 << 10;
  // What the arena cannot hold fails for that reason.
  if (rows <= std::max(array.rows, within_all_limits / array.stride) ||
      rows > memory_->arena().size() / array.stride || array.name == RowStore::signals ||
      !stage_.uses(array.name)) {
    return;
  }
  growth[&array] = std::max(growth[&array], static_cast<std::uint32_t>(rows));
}

Growth Engine::growth_in(const CreateRows& request) const {
  Growth growth;
  for (const RowsSpec& spec : request.specs) {
    const Descriptor* const array = rows_.find(spec.name);
    if (array != nullptr && array->stride == spec.stride) add_growth(growth, *array, spec.rows);
  }
  return growth;
}

Growth Engine::growth_in(const AllocateObject& request) const {
  Growth growth;
  if (const Descriptor* const array = rows_.find(request.array)) {
    add_growth(growth, *array, rows_.rows_with_object(*array, request.count));
  }
  return growth;
}

Job<void> Engine::prepare(Growth growth) {
  return with_device([this, growth = std::move(growth)] { return stage_.prepare(growth); });
}

Result<Created> Engine::handle(const CreateRows& request) {
  if (request.copy && std::ranges::contains(request.specs, "signals", &RowsSpec::name)) {
    return refuse("ROWS_BUILTIN", R"(the array "signals" is built in)");
  }
  return rows_.create(request.specs).transform([&](std::vector<Descriptor> rows) {
    if (request.copy) rows_.copy_and_commit();
    return Created{std::move(rows), rows_.staged()};
  });
}

Result<void> Engine::handle(CommitRows request) { return rows_.commit(std::move(request.arrays)); }

Result<void> Engine::handle(const DeleteRows& request) {
  if (!stage_.uses(request.array)) return rows_.erase(request.array);
  return refuse("ROWS_ACTIVE", "the active graph uses the array " + quote(request.array));
}

Result<Allocated> Engine::handle(const AllocateObject& request) {
  return rows_.allocate_object(request.array, request.count).transform([&](Object object) {
    if (request.copy) rows_.copy_and_commit();
    return Allocated{std::move(object), !rows_.staged().empty()};
  });
}

Result<void> Engine::handle(const DeleteObject& request) {
  // A client that publishes sends the zeros with the rest of its frame.
  const bool zeroes = !client_publishes();
  return rows_.delete_object(request.array, request.id, zeroes).transform([&] { mark_dirty(); });
}

Result<void> Engine::handle(const SyncRows& request) {
  const Result<const Descriptor*> found = rows_.require(request.array);
  if (!found) return std::unexpected(found.error());
  const Descriptor& array = **found;
  if (std::uint64_t{request.first} + request.count > array.rows) {
    return refuse("ROW_RANGE", "the array " + quote(array.name) + " has only " +
                                   std::to_string(array.rows) + " rows");
  }
  stage_.sync(array, request.first * array.stride, request.count * array.stride);
  if (options_.on_demand) mark_dirty();
  return {};
}

Result<std::shared_ptr<const Plan>> Engine::store(CompileGraph request) {
  const std::shared_ptr<Graph> graph = request.graph.get<Graph>();
  Result<Source> source = graph ? Source{std::move(*graph)} : read_source(std::move(request.text));
  return std::move(source).and_then(make_plan).transform(
      [&](const std::shared_ptr<const Plan>& plan) { return graphs_[plan->graph.id] = plan; });
}

Result<std::shared_ptr<const Plan>> Engine::stored(const std::string& id) const {
  const auto found = graphs_.find(id);
  if (found == graphs_.end()) return refuse("GRAPH_UNKNOWN", "there is no graph " + quote(id));
  return found->second;
}

Result<std::string> Engine::handle(CompileGraph request) {
  return store(std::move(request)).transform([](const auto& plan) { return plan->graph.id; });
}

Job<void> Engine::handle(SwitchLoadout request) {
  const OnProgress on_progress = on_progress_;
  const auto plan = require_gpu().and_then([&] {
    if (!request.graph && request.text.empty()) return stored(request.id);
    return store({std::move(request.text), request.graph});
  });
  if (!plan) co_return co_await std::unexpected(plan.error());
  co_await co_await with_device([&] { return stage_.activate(*plan, on_progress); });
  memory_->signal(Lane::graph_dirty) = 0;
  mark_dirty();
}

Result<void> Engine::handle(const DeleteGraph& request) {
  return stored(request.id).transform([&](const auto& /*plan*/) { graphs_.erase(request.id); });
}

Result<std::string> Engine::handle(const DescribeGraph& request) {
  return stored(request.id).transform([](const auto& plan) { return graphviz_of(*plan); });
}

Result<void> Engine::handle(const UploadTexture& request) {
  if (Result<void> usable = require_gpu(); !usable) return usable;
  for (auto& [texture, patch] : *request.patches.get<UploadTexture::Patches>()) {
    if (Result<void> done = stage_.upload(texture, std::move(patch)); !done) return done;
    mark_dirty();
  }
  return {};
}

Result<void> Engine::handle(const DeleteTexture& request) {
  stage_.forget_texture(request.texture);
  return {};
}

Result<void> Engine::handle(SetPlaying request) {
  clock_.set_playing(request.playing, steady_milliseconds());
  return {};
}

Result<void> Engine::handle(SetVisible request) {
  clock_.set_visible(request.visible, steady_milliseconds());
  if (request.visible) mark_dirty();
  return {};
}

Result<void> Engine::handle(SetFps request) {
  if (request.fps > FrameClock::max_fps) return refuse("FPS", "the cap is at most 1000");
  clock_.set_fps(request.fps);
  return {};
}

Result<bool> Engine::handle(SetProfiler request) {
  const gpu::Device* const device = stage_.device();
  const bool is_supported = device != nullptr && device->has(WGPUFeatureName_TimestampQuery);
  stage_.profiler().enable(request.enabled && is_supported, steady_milliseconds());
  return is_supported;
}

Job<void> Engine::handle(Resize request) {
  co_await co_await with_device([&] { return stage_.resize(request.size); });
  mark_dirty();
}

Engine::BackgroundJob<bool> Engine::handle(DrawFrame /*request*/) { return {draw_frame()}; }

Engine::BackgroundJob<Picture> Engine::handle(ReadPicture /*request*/) { return {read_picture()}; }

Engine::BackgroundJob<Buffer<std::byte>> Engine::handle(ReadBuffer request) {
  return {stage_.read_buffer(std::move(request.id), request.offset, request.size)};
}

Result<Counters> Engine::handle(GetCounters /*request*/) { return stage_.counters(); }

Result<void> Engine::handle(LoseDevice /*request*/) {
  return require_gpu().transform([&] {
    if (const gpu::Device* const device = stage_.device()) device->lose("the client gave it up");
    reopen_at_ = 0;  // So that the next request already finds a new one.
  });
}

Result<void> Engine::handle(Malformed request) { return std::unexpected(std::move(request.error)); }

}  // namespace offstage::render::detail
