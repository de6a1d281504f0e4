// The other halves are src/web/loop.cpp and src/web/backend.cpp.

addToLibrary({
  offstage_gpu_yield__deps: ["$offstageInstallYield"],
  offstage_gpu_yield: (promise) => {
    scheduler.yield().then(() => _offstage_gpu_yielded(promise));
  },

  // A yield goes ahead of other tasks, so a chain of them alone would hold frames back.
  offstage_gpu_pump_soon__deps: ["$offstageNextTurn"],
  offstage_gpu_pump_soon: () => offstageNextTurn(() => _offstage_gpu_pump()),

  // A compiler's message quotes the line, and Emscripten's own function puts all of it on the stack.
  offstage_gpu_pop_scope__deps: ["$WebGPU", "$stringToUTF8OnStack", "$stackSave", "$stackRestore"],
  offstage_gpu_pop_scope: (device, promise) => {
    /** @param {{message: string} | null} error */
    const answer = (error) => {
      const stack = stackSave();
      _offstage_gpu_popped(promise, error ? stringToUTF8OnStack(error.message.slice(0, 4000)) : 0);
      stackRestore(stack);
    };
    WebGPU.mgrDevice.get(device).popErrorScope().then(answer, answer);
  },

  offstage_gpu_draw__deps: ["$WebGPU"],
  offstage_gpu_draw: (id, isBundle, isIndexed, count, instances, first, base, firstInstance) => {
    const encoder = (isBundle ? WebGPU.mgrRenderBundleEncoder : WebGPU.mgrRenderPassEncoder).get(
      id,
    );
    if (isIndexed) encoder.drawIndexed(count, instances, first, base, firstInstance);
    else encoder.draw(count, instances, first, firstInstance);
  },

  offstage_gpu_sampler__deps: ["$WebGPU"],
  offstage_gpu_sampler: (
    device,
    u,
    v,
    w,
    magnify,
    minify,
    mipmap,
    compare,
    least,
    most,
    anisotropy,
  ) =>
    WebGPU.mgrSampler.create(
      WebGPU.mgrDevice.get(device).createSampler({
        addressModeU: UTF8ToString(u),
        addressModeV: UTF8ToString(v),
        addressModeW: UTF8ToString(w),
        magFilter: UTF8ToString(magnify),
        minFilter: UTF8ToString(minify),
        mipmapFilter: UTF8ToString(mipmap),
        compare: UTF8ToString(compare) || undefined,
        lodMinClamp: least,
        lodMaxClamp: most,
        maxAnisotropy: anisotropy,
      }),
    ),
});
