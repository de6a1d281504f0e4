// Starts each kind of worker. The test puts the generated modules, a net and its runtime beside it.

import { createPool, createService, transfer } from "offstage";
import { createRenderer } from "offstage/render";
import { SearchClient } from "offstage/search";

import searcher from "./searcher.js";
import tasks from "./tasks.js";
import { describeTile } from "./tile.js";

const at = (path) => new URL(path, location.href).href;
const net = {
  modelUrl: at("model.onnx"),
  backends: [
    {
      name: "wasm",
      module: at("ort.wasm.bundle.min.mjs"),
      wasm: at("ort-wasm-simd-threaded.wasm"),
    },
  ],
};

const parts = {
  ourPool: describeTile,
  async ownPool() {
    const pool = await createPool(tasks, { workers: 1 });
    const request = { factor: 2, values: transfer(Float32Array.of(3)) };
    return (await pool.run("test.scale", request)).values[0];
  },
  async renderer() {
    const renderer = await createRenderer(new OffscreenCanvas(1, 1), { onDemand: true });
    return (await renderer.createRows({ name: "a", rows: 3, stride: 16, format: "f32" })).length;
  },
  async search() {
    const client = new SearchClient();
    await client.request("init", net);
    const { setup } = await client.request("position", {});
    return (await client.request("policy", { setup })).search.value;
  },
  async ownSearchService() {
    const service = await createService(searcher);
    return (await service.run("search.init", net)).backend;
  },
};

async function tryAll() {
  const results = {};
  for (const [name, run] of Object.entries(parts)) results[name] = await run().catch(String);
  return results;
}

globalThis.results = tryAll();
