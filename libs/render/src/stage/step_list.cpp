#include "stage/step_list.hpp"

#include <cstring>

namespace offstage::render::detail {
namespace {

void encode_step(gpu::Commands& commands, RenderStep& step, const gpu::View& canvas,
                 gpu::Timestamps timestamps) {
  const auto attach = [&](const gpu::View& view) {
    for (std::size_t i = 0; i < step.target.colors.size(); ++i) {
      if ((step.on_canvas >> i & 1U) != 0) step.target.colors[i].view = view;
      if ((step.resolves_to_canvas >> i & 1U) != 0) step.target.colors[i].resolve = view;
    }
  };
  const auto draw = [&](gpu::Pass& pass) {
    for (const auto& [viewport, scissor, bundle] : step.batches) {
      if (viewport) {
        wgpuRenderPassEncoderSetViewport(pass.raw(), viewport->x, viewport->y, viewport->width,
                                         viewport->height, viewport->min_depth,
                                         viewport->max_depth);
      }
      if (scissor) {
        wgpuRenderPassEncoderSetScissorRect(pass.raw(), scissor->x, scissor->y, scissor->width,
                                            scissor->height);
      }
      pass.draw(*bundle);
    }
  };
  attach(canvas);
  commands.render(step.target, draw, timestamps);
  attach({});  // A surface's texture must not outlive its frame.
}

void encode_step(gpu::Commands& commands, const ToneStep& step, const gpu::View& canvas,
                 RowStore& rows, gpu::Timestamps timestamps) {
  float gain = 1;
  if (step.gain != nullptr) std::memcpy(&gain, rows.contents(*step.gain).data(), sizeof gain);
  if (step.tone->curve) {
    step.output->install_tone_curve(step.tone->headroom).exposure = step.tone->exposure * gain;
  }
  step.output->post(commands, step.source, step.target ? *step.target : canvas, timestamps);
}

}  // namespace

void StepList::encode(gpu::Commands& commands, const gpu::View& canvas, RowStore& rows,
                      std::span<const gpu::Timestamps> timestamps) {
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const gpu::Timestamps times = timestamps.empty() ? gpu::Timestamps() : timestamps[i];
    auto& work = steps[i].work;
    if (auto* const render = std::get_if<RenderStep>(&work)) {
      encode_step(commands, *render, canvas, times);
    } else if (const auto* const dispatch = std::get_if<gpu::Dispatch>(&work)) {
      commands.dispatch(*dispatch, times);
    } else if (const auto* const mip = std::get_if<MipStep>(&work)) {
      mip->encode(commands, times);
    } else {
      encode_step(commands, std::get<ToneStep>(work), canvas, rows, times);
    }
  }
}

}  // namespace offstage::render::detail
