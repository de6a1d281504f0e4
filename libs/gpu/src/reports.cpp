#include "reports.hpp"

#include <bit>
#include <map>
#include <utility>

namespace offstage::gpu::detail {
namespace {

struct OpenDevices {
  std::mutex mutex;
  std::map<DeviceId, std::shared_ptr<Reports>> by_id;
  DeviceId last = 0;
};

OpenDevices& open_devices() {
  static auto* const devices = new OpenDevices;  // A device may itself be a static.
  return *devices;
}

thread_local ErrorSink* innermost = nullptr;

}  // namespace

std::shared_ptr<Reports> Reports::open(Log log, const Inbox& inbox, Job<void>& loss) {
  OpenDevices& devices = open_devices();
  const std::scoped_lock lock(devices.mutex);
  const DeviceId id = ++devices.last;
  return devices.by_id[id] = std::make_shared<Reports>(id, std::move(log), Promise(inbox, loss));
}

std::shared_ptr<Reports> Reports::find(void* userdata) {
  OpenDevices& devices = open_devices();
  const std::scoped_lock lock(devices.mutex);
  const auto found = devices.by_id.find(std::bit_cast<DeviceId>(userdata));
  return found == devices.by_id.end() ? nullptr : found->second;
}

void Reports::close() const {
  OpenDevices& devices = open_devices();
  const std::scoped_lock lock(devices.mutex);
  std::erase_if(devices.by_id, [this](const auto& entry) { return entry.second.get() == this; });
}

void Reports::take_over(DeviceId id) {
  OpenDevices& devices = open_devices();
  const std::scoped_lock lock(devices.mutex);
  devices.by_id[id] = devices.by_id.extract(std::exchange(id_, id)).mapped();
}

void* Reports::userdata() const { return std::bit_cast<void*>(id_); }

void Reports::error(std::string message) {
  message.erase(message.find_last_not_of(" \n") + 1);
  for (ErrorSink* sink = innermost; sink != nullptr; sink = sink->outer_) {
    if (sink->device_ != id_) continue;
    if (!sink->first_) sink->first_ = std::move(message);
    return;
  }
  if (is_lost()) return;
  ++unchecked_;
  {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(last_error_, message) == message) return;
  }
  warn(message);
}

void Reports::warn(std::string_view line) const {
  if (log_) log_(LogLevel::warning, line);
}

void Reports::forget_last_error() {
  const std::scoped_lock lock(mutex_);
  last_error_.clear();
}

void Reports::lose(std::string reason) {
  has_failed_ = true;
  give_up(std::move(reason));
}

void Reports::give_up(std::string reason) {
  const std::scoped_lock lock(mutex_);
  if (is_lost_.exchange(true)) return;
  reason_ = std::move(reason);
  loss_.settle({});
}

std::string Reports::reason() const {
  const std::scoped_lock lock(mutex_);
  return reason_;
}

std::unexpected<Error> Reports::lost_failure() const {
  return failure(ErrorCode::unavailable, "the device was lost: " + reason());
}

ErrorSink::ErrorSink(const Reports& reports)
    : device_(reports.id()), outer_(std::exchange(innermost, this)) {}

ErrorSink::~ErrorSink() { innermost = outer_; }

}  // namespace offstage::gpu::detail
