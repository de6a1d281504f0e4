#pragma once

// What each target does in its own way: see native/backend.cpp and web/backend.cpp.

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "offstage/gpu/draw.hpp"
#include "offstage/gpu/resources.hpp"
#include "program_state.hpp"
#include "reports.hpp"

namespace offstage::gpu::detail {

using Instance = OFFSTAGE_DETAIL_REF(Instance);
using Adapter = OFFSTAGE_DETAIL_REF(Adapter);
using RawDevice = OFFSTAGE_DETAIL_REF(Device);
using Queue = OFFSTAGE_DETAIL_REF(Queue);
using ShaderModule = OFFSTAGE_DETAIL_REF(ShaderModule);
using RenderPipeline = OFFSTAGE_DETAIL_REF(RenderPipeline);
using BindGroupLayout = OFFSTAGE_DETAIL_REF(BindGroupLayout);
using PipelineLayout = OFFSTAGE_DETAIL_REF(PipelineLayout);
using ComputePipeline = OFFSTAGE_DETAIL_REF(ComputePipeline);

struct FoundAdapter {
  Instance instance;
  Adapter adapter;
  AdapterInfo info;
};

struct OpenedDevice {
  RawDevice raw;
  /// It has had another owner. See native/spare_devices.hpp.
  bool is_spare = false;
};

/// Devices that have the same one can stand in for each other.
struct DeviceKind {
  std::string adapter;
  std::vector<WGPUFeatureName> features;
  bool has_default_limits;

  bool operator==(const DeviceKind&) const = default;
};

/// One of the two.
struct Built {
  RenderPipeline render{};
  ComputePipeline compute{};
  bool on_owning_thread = false;
};

Job<FoundAdapter> find_adapter(const Inbox& inbox, const DeviceOptions& options);

/// The adapter has all of the features. Errors and a loss go to `reports`.
Job<OpenedDevice> open_device(const Inbox& inbox, WGPUAdapter adapter, const DeviceOptions& options,
                              Reports& reports);

/// From an adapter's.
WGPULimits limits_to_ask(WGPULimits offered);

/// With the counts in `draw`, which is indexed if it has indices.
void draw_directly(WGPURenderPassEncoder pass, const Draw& draw);
void draw_directly(WGPURenderBundleEncoder bundle, const Draw& draw);

class Backend {
 public:
  /// Any thread may be the one to call it, or none if the device goes first.
  using Mapped = std::function<void(Result<std::span<const std::byte>>)>;

  Backend(const Inbox& inbox, RawDevice device, std::shared_ptr<Reports> reports, int builders);
  ~Backend();

  WGPULimits limits() const;
  double timestamp_period() const;

  /// For a key that has no fault. Its errors reach no scope and no log.
  Job<Built> build(const PipelineKey& key);

  /// After an error, finds out whether a loss was its cause, and reports that.
  void notice_loss();

  /// Around the calls of one turn. It sees the errors that an ErrorSink cannot.
  void push_scope();
  Job<void> pop_scope();
  /// Whether every error reaches an ErrorSink at once, and an invalid bundle would abort.
  static const bool is_strict;

  Job<void> idle();
  /// A buffer that is kept stays mapped.
  enum class AfterRead : std::uint8_t { discard, keep };
  void map(const Buffer& staging, std::size_t size, AfterRead afterwards, Mapped then);
  Sampler sampler(const WGPUSamplerDescriptor& descriptor);
  /// After a loss that the program has decided on.
  void give_up();

  /// Set once a command buffer has gone unsubmitted. Natively the device is then kept as a spare.
  std::optional<DeviceKind> kind_of_spare;

 private:
  struct Own;
  const Inbox& inbox_;
  RawDevice device_;
  std::shared_ptr<Reports> reports_;
  std::unique_ptr<Own> own_;
};

}  // namespace offstage::gpu::detail
