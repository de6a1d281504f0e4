#include <algorithm>

#include "device_state.hpp"
#include "offstage/coroutine.hpp"

namespace offstage::gpu {
namespace detail {
namespace {

constexpr int max_builders = 64;

OpenReports open_reports(const Log& log, const Inbox& inbox, Job<void>& loss) {
  const auto reports = Reports::open(log, inbox, loss);
  return {reports.get(), [reports](Reports* /*same*/) { reports->close(); }};
}

void on_loss(DeviceState& state) {
  const auto alive = state.shared_from_this();  // The callback may well replace the device.
  state.cache.abandon(state.reports->lost_failure().error());
  if (state.options.on_lost) state.options.on_lost(state.reports->reason());
}

Job<Device> open(Inbox inbox, DeviceOptions options) {
  if (options.builders < 0 || options.builders > max_builders) {
    co_return failure(ErrorCode::bad_payload, "a device has from 0 to 64 builders");
  }
  auto found = co_await find_adapter(inbox, options);
  if (!found) co_return std::unexpected(found.error());
  const std::string software =
      found->info.software() ? "there is no GPU, only the software adapter " + found->info.name
                             : "";
  if (!software.empty() && !options.software) co_return failure(ErrorCode::unavailable, software);

  std::erase_if(options.features, [&](WGPUFeatureName feature) {
    return name_of(feature).empty() || !wgpuAdapterHasFeature(found->adapter, feature);
  });
  options.surface = nullptr;  // It may hold the surface's owner, which holds the device.
  Job<void> loss;
  OpenReports reports = open_reports(options.log, inbox, loss);
  auto device = co_await open_device(inbox, found->adapter, options, *reports);
  if (!device) co_return std::unexpected(device.error());

  if (!software.empty()) reports->warn(software);
  auto state = std::make_shared<DeviceState>(inbox, *std::move(found), std::move(device->raw),
                                             std::move(reports), std::move(options));
  if (device->is_spare) state->note_unsubmitted_commands();
  state->watch.add(loss).then([&lost = *state](const Result<void>& /*signal*/) { on_loss(lost); });
  co_return Device(std::move(state));
}

}  // namespace

DeviceState::DeviceState(const Inbox& to, FoundAdapter adapter, RawDevice raw, OpenReports open,
                         DeviceOptions with)
    : inbox(to),
      options(std::move(with)),
      reports(std::move(open)),
      found(std::move(adapter)),
      device(std::move(raw)),
      queue(wgpuDeviceGetQueue(device)),
      backend(inbox, device, reports, options.builders),
      limits(backend.limits()),
      cache(inbox, backend, *reports, options.features) {}

}  // namespace detail

Job<Device> Device::request(const Inbox& inbox, DeviceOptions options) {
  return detail::open(inbox, std::move(options));
}

const Inbox& Device::inbox() const { return state_->inbox; }
const AdapterInfo& Device::adapter() const { return state_->found.info; }
const std::vector<WGPUFeatureName>& Device::features() const { return state_->options.features; }
bool Device::has(WGPUFeatureName feature) const {
  return std::ranges::contains(features(), feature);
}
const WGPULimits& Device::limits() const { return state_->limits; }
double Device::timestamp_period() const { return state_->backend.timestamp_period(); }
Pipelines& Device::pipelines() const { return state_->pipelines; }
std::uint64_t Device::unchecked_errors() const { return state_->reports->unchecked(); }
WGPUInstance Device::raw_instance() const { return state_->found.instance; }
WGPUAdapter Device::raw_adapter() const { return state_->found.adapter; }
WGPUDevice Device::raw() const { return state_->device; }

Job<void> Device::check(const std::function<void()>& work) const {
  const auto state = state_;
  const detail::ErrorSink sink(*state->reports);
  state->backend.push_scope();
  try {
    work();
  } catch (...) {
    state->backend.pop_scope();
    throw;
  }
  Job<void> scope = state->backend.pop_scope();
  if (sink.first()) state->backend.notice_loss();
  if (lost()) return ready_job<void>(state->inbox, state->reports->lost_failure());
  if (sink.first()) return ready_job<void>(state->inbox, failure(*sink.first()));
  return scope;
}

Job<void> Device::idle() const {
  if (lost()) return ready_job<void>(inbox(), state_->reports->lost_failure());
  return state_->backend.idle();
}

std::optional<std::string> Device::lost() const {
  return state_->reports->is_lost() ? std::optional(state_->reports->reason()) : std::nullopt;
}

void Device::lose(std::string reason) const {
  state_->reports->give_up(std::move(reason));
  state_->backend.give_up();
}

}  // namespace offstage::gpu
