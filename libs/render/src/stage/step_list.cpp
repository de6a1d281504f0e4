#include "stage/step_list.hpp"

#include <cstring>

namespace offstage::render::detail {
namespace {

/// From the canvas's pixels to those of the part of a scaled target that is in use.
struct ScaledViewport {
  Size from{1, 1};
  Size to{1, 1};

  template <class T>
  T x(T at) const {
    return static_cast<T>(static_cast<double>(at) * to.width / from.width);
  }
  template <class T>
  T y(T at) const {
    return static_cast<T>(static_cast<double>(at) * to.height / from.height);
  }
};

void set_state(gpu::Pass& pass, const Batch& batch, const ScaledViewport& by) {
  if (const auto& v = batch.viewport) {
    wgpuRenderPassEncoderSetViewport(pass.raw(), by.x(v->x), by.y(v->y), by.x(v->width),
                                     by.y(v->height), v->min_depth, v->max_depth);
  }
  if (const auto& s = batch.scissor) {
    wgpuRenderPassEncoderSetScissorRect(pass.raw(), by.x(s->x), by.y(s->y),
                                        by.x(s->x + s->width) - by.x(s->x),
                                        by.y(s->y + s->height) - by.y(s->y));
  }
  if (batch.stencil_reference) pass.set_stencil_reference(*batch.stencil_reference);
  if (batch.blend_constant) pass.set_blend_constant(*batch.blend_constant);
}

void encode_step(gpu::Commands& commands, RenderStep& step, const gpu::View& canvas, float share,
                 gpu::Timestamps timestamps) {
  ScaledViewport shrinking;
  if (step.is_scaled) {
    const gpu::View& any =
        step.target.colors.empty() ? step.target.depth.view : step.target.colors[0].view;
    shrinking = {{canvas.width, canvas.height}, part_of(any, share)};
  }
  const auto attach = [&](const gpu::View& view) {
    for (std::size_t i = 0; i < step.target.colors.size(); ++i) {
      if ((step.on_canvas >> i & 1U) != 0) step.target.colors[i].view = view;
      if ((step.resolves_to_canvas >> i & 1U) != 0) step.target.colors[i].resolve = view;
    }
  };
  const auto draw = [&](gpu::Pass& pass) {
    for (const Batch& batch : step.batches) {
      set_state(pass, batch, shrinking);
      pass.draw(*batch.bundle);
    }
  };
  attach(canvas);
  commands.render(step.target, draw, timestamps);
  attach({});  // A surface's texture must not outlive its frame.
}

void encode_step(gpu::Commands& commands, const ToneStep& step, const gpu::View& canvas,
                 RowStore& rows, float share, gpu::Timestamps timestamps) {
  float gain = 1;
  if (step.gain != nullptr) std::memcpy(&gain, rows.contents(*step.gain).data(), sizeof gain);
  if (step.tone->curve) {
    step.output->install_tone_curve(step.tone->headroom).exposure = step.tone->exposure * gain;
  }
  const Size part = part_of(step.source, step.is_scaled ? share : 1);
  step.output->post(commands, step.source, step.target ? *step.target : canvas, timestamps,
                    {part.width, part.height});
}

}  // namespace

void StepList::encode(gpu::Commands& commands, const gpu::View& canvas, RowStore& rows, float share,
                      std::span<const gpu::Timestamps> timestamps) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const gpu::Timestamps times = timestamps.empty() ? gpu::Timestamps() : timestamps[i];
    auto& work = steps[i].work;
    if (auto* const render = std::get_if<RenderStep>(&work)) {
      encode_step(commands, *render, canvas, share, times);
    } else if (const auto* const dispatch = std::get_if<gpu::Dispatch>(&work)) {
      commands.dispatch(*dispatch, times);
    } else if (const auto* const mip = std::get_if<MipStep>(&work)) {
      mip->encode(commands, times);
    } else if (auto* const upscale = std::get_if<UpscaleStep>(&work)) {
      upscale->encode(commands, canvas, share, times);
    } else {
      encode_step(commands, std::get<ToneStep>(work), canvas, rows, share, times);
    }
  }
}

}  // namespace offstage::render::detail
