// The other halves are src/web/loop.cpp and src/web/backend.cpp.

addToLibrary({
  offstage_gpu_yield__deps: ["$offstageInstallYield"],
  offstage_gpu_yield: (promise) => {
    scheduler.yield().then(() => _offstage_gpu_yielded(promise));
  },

  // A yield goes ahead of other tasks, so a chain of them alone would hold frames back.
  offstage_gpu_pump_soon__deps: ["$offstageNextTurn"],
  offstage_gpu_pump_soon: () => offstageNextTurn(() => _offstage_gpu_pump()),

  offstage_gpu_sampler__deps: ["$WebGPU"],
  offstage_gpu_sampler: (device, u, v, w, magnify, minify, mipmap, compare, least, most, anisotropy) =>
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
