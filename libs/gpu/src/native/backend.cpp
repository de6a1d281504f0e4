#include "backend.hpp"

#include <wgpu.h>

#include <thread>

#include "aborts.hpp"
#include "describe.hpp"
#include "layout.hpp"
#include "offstage/pool.hpp"
#include "poller.hpp"
#include "spare_devices.hpp"
#include "wgsl/declarations.hpp"
#include "wgsl/order.hpp"
#include "wgsl/rewrites.hpp"
#include "wgsl/workgroup.hpp"

namespace offstage::gpu::detail {
namespace {

/// For a program that has compiled: code that wgpu will compile rightly, or why there is none.
Result<std::string> mended(const ProgramState& program) {
  const auto* const compute = std::get_if<ComputeSpec>(&program.spec);
  const auto* const render = std::get_if<RenderSpec>(&program.spec);
  using Names = std::vector<std::string_view>;
  const Names entry_points =
      compute != nullptr ? Names{compute->entry} : Names{render->vertex, render->fragment};
  if (auto fault = wgsl::find_misordered_call(program.code(), entry_points)) {
    return failure(*std::move(fault));
  }
  std::string fault = wgsl::fault_in_constants(program.code(), program.constant_names());
  if (!fault.empty()) return failure(std::move(fault));
  std::string code = wgsl::with_loop_variables_zeroed(program.code());
  if (compute == nullptr) return code;
  return wgsl::with_workgroup_zeroed(code, compute->entry);
}

Result<Built> compile(WGPUDevice device, const Reports& reports, const PipelineKey& key) {
  const ErrorSink sink(reports);
  const ProgramState& program = key.program.detail_state();
  // First as it was written, so that an error has the right column.
  ShaderModule module =
      make_module(device, program.label(), wgsl::with_locations_checked(program.code()));
  if (sink.first()) return failure(*sink.first());
  if (reports.is_lost()) return reports.lost_failure();
  const Result<std::string> code = mended(program);
  if (!code) return std::unexpected(code.error());
  if (*code != program.code()) module = make_module(device, program.label(), *code);
  const PipelineLayout layout = make_layout(device, program);
  if (sink.first()) return failure(*sink.first());
  Built built;
  describe(
      key, module, layout,
      [&](const WGPURenderPipelineDescriptor& descriptor) {
        built.render = RenderPipeline(wgpuDeviceCreateRenderPipeline(device, &descriptor));
      },
      [&](const WGPUComputePipelineDescriptor& descriptor) {
        built.compute = ComputePipeline(wgpuDeviceCreateComputePipeline(device, &descriptor));
      });
  if (sink.first()) return failure(*sink.first());
  // After a loss a creation fails with no error.
  if (reports.is_lost()) return reports.lost_failure();
  return built;
}

/// wgpu's compiler recurses once for each operator of an expression, with no limit but the code's
/// length.
std::size_t stack_for(const Program& program) {
  constexpr std::size_t least = std::size_t{8} << 20U;
  constexpr std::size_t for_each_byte = 1024;
  return least + (program.detail_state().code().size() * for_each_byte + least / 2) / least * least;
}

}  // namespace

struct Backend::Own {
  Own(WGPUDevice device, Reports& reports)
      : queue(wgpuDeviceGetQueue(device)), poller(device, reports) {}

  Queue queue;
  Poller poller;
  std::optional<Pool> builders;
};

const bool Backend::is_strict = true;

void draw_directly(WGPURenderPassEncoder pass, const Draw& draw) {
  if (!draw.indices.buffer) {
    return wgpuRenderPassEncoderDraw(pass, draw.count, draw.instances, draw.first,
                                     draw.first_instance);
  }
  wgpuRenderPassEncoderDrawIndexed(pass, draw.count, draw.instances, draw.first, draw.base_vertex,
                                   draw.first_instance);
}

void draw_directly(WGPURenderBundleEncoder bundle, const Draw& draw) {
  if (!draw.indices.buffer) {
    return wgpuRenderBundleEncoderDraw(bundle, draw.count, draw.instances, draw.first,
                                       draw.first_instance);
  }
  wgpuRenderBundleEncoderDrawIndexed(bundle, draw.count, draw.instances, draw.first,
                                     draw.base_vertex, draw.first_instance);
}

Backend::Backend(const Inbox& inbox, RawDevice device, std::shared_ptr<Reports> reports,
                 int builders)
    : inbox_(inbox),
      device_(std::move(device)),
      reports_(std::move(reports)),
      own_(std::make_unique<Own>(device_, *reports_)) {
  if (builders == 0) return;
  own_->builders.emplace(threads(registry<>()),
                         PoolOptions{.workers = builders, .inbox = &inbox, .log = nullptr});
}

Backend::~Backend() {
  const Queue queue = own_->queue;
  own_.reset();
  if (!kind_of_spare || reports_->has_failed()) return;
  // As its release would, this frees all that the GPU was still to use.
  const bool is_idle = survives([&] {
    wgpuQueueSubmit(queue, 0, nullptr);
    wgpuDevicePoll(device_, true, nullptr);
  });
  if (is_idle)
    keep_spare({*std::move(kind_of_spare), device_, reports_->id(), reports_->is_lost()});
}

WGPULimits Backend::limits() const {
  WGPULimits limits{};
  wgpuDeviceGetLimits(device_, &limits);
  return limits;
}

double Backend::timestamp_period() const { return wgpuQueueGetTimestampPeriod(own_->queue); }

Job<Built> Backend::build(const PipelineKey& key) {
  // The builders stop before the rest of this is destroyed.
  auto work = [this, key, owner = std::this_thread::get_id()] {
    Result<Built> built = failure("there is not enough memory to compile it");
    const Ending ending = run_on_new_thread(stack_for(key.program),
                                            [&] { built = compile(device_, *reports_, key); });
    if (ending == Ending::aborted) {
      built = failure("wgpu's compiler crashed on it, and has said where on standard error");
    }
    if (!built) notice_loss();
    if (built) built->on_owning_thread = std::this_thread::get_id() == owner;
    return built;
  };
  return own_->builders ? own_->builders->submit(std::move(work)) : ready_job(inbox_, work());
}

// Most calls report a lost device as a mistake of the caller's. This one reports it as a loss.
void Backend::notice_loss() {
  const CommandEncoder probe(wgpuDeviceCreateCommandEncoder(device_, nullptr));
}

void Backend::push_scope() {}

Job<void> Backend::pop_scope() { return ready_job(inbox_); }

Job<void> Backend::idle() {
  Job<void> job;
  void* const bell = own_->poller.await(
      [this, promise = std::make_shared<Promise<void>>(inbox_, job)](bool succeeded) {
        promise->settle(succeeded ? Result<void>() : reports_->lost_failure());
      });
  const auto ring = [](WGPUQueueWorkDoneStatus status, void* data, void*) {
    Poller::ring(data, status == WGPUQueueWorkDoneStatus_Success);
  };
  wgpuQueueOnSubmittedWorkDone(
      own_->queue,
      {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = ring, .userdata1 = bell});
  return job;
}

// Dropping the last handle discards it.
void Backend::map(const Buffer& staging, std::size_t size, AfterRead /*afterwards*/, Mapped then) {
  if (reports_->is_lost()) return then(reports_->lost_failure());
  void* const bell =
      own_->poller.await([this, staging, size, then = std::move(then)](bool succeeded) {
        if (reports_->is_lost()) return then(reports_->lost_failure());
        if (!succeeded) {
          notice_loss();
          return then(reports_->is_lost() ? reports_->lost_failure()
                                          : failure("a buffer could not be mapped"));
        }
        const void* bytes = nullptr;
        if (!survives([&] { bytes = wgpuBufferGetConstMappedRange(staging, 0, size); })) {
          reports_->lose("the driver failed during a readback");
          return then(reports_->lost_failure());
        }
        then(std::span(static_cast<const std::byte*>(bytes), size));
      });
  const auto ring = [](WGPUMapAsyncStatus status, WGPUStringView, void* data, void*) {
    Poller::ring(data, status == WGPUMapAsyncStatus_Success);
  };
  wgpuBufferMapAsync(
      staging, WGPUMapMode_Read, 0, size,
      {.mode = WGPUCallbackMode_AllowSpontaneous, .callback = ring, .userdata1 = bell});
}

Sampler Backend::sampler(const WGPUSamplerDescriptor& descriptor) {
  return Sampler(wgpuDeviceCreateSampler(device_, &descriptor));
}

// Destroying it would make a poll that is under way abort. Releasing it frees as much.
void Backend::give_up() {
  if (has_aborted_on_this_thread()) reports_->lose("the driver failed");
}

}  // namespace offstage::gpu::detail
