// onnxruntime-web alone, in a worker of its own. It reuses its input and never leaves its loop.

import { expose } from "../../node_modules/comlink/dist/esm/comlink.mjs";

let ort, session, rows;

expose({
  async open({ modelUrl, backend, encodings }) {
    ort = await import(backend.module);
    ort.env.wasm.numThreads = 1;
    ort.env.wasm.wasmPaths = { wasm: backend.wasm };
    session = await ort.InferenceSession.create(modelUrl, {
      executionProviders: ["wasm"],
      graphOptimizationLevel: "all",
    });
    rows = encodings;
  },

  async evalsPerSecond(batch, seconds) {
    const numbers = Array.from({ length: batch }, (_, row) => rows[row % rows.length]).flat();
    const feeds = { obs: new ort.Tensor("float32", numbers, [batch, rows[0].length]) };
    await session.run(feeds);
    const began = performance.now();
    let evals = 0;
    for (; performance.now() - began < seconds * 1000; evals += batch) await session.run(feeds);
    return (evals / (performance.now() - began)) * 1000;
  },
});
