// The search worker in Chromium, in turns with onnxruntime-web alone. Prints one JSON object.

import { readFileSync } from "node:fs";

import { azulData, azulLines, backendsAt } from "../../web/test/search/support.js";
import { startBareChromium } from "../../web/test/support/devtools.js";
import { startServer } from "../../web/test/support/server.js";

const model = readFileSync(`${azulData}nets/charcoal/model.onnx`);
const setups = azulLines("bench_positions.jsonl").map(({ setup }) => setup);
const encodings = azulLines("net_positions.jsonl.gz").map(({ encoding }) => encoding);

const server = await startServer();
server.routes.set("/model.onnx", (response) => response.end(model));
const browser = startBareChromium();
try {
  const page = await browser.open(`${server.origin}/bench/web/page.html`);
  const figures = await page.evaluate(
    async (inputs) => (await import("/bench/search/browser_page.js")).measure(inputs),
    {
      modelUrl: `${server.origin}/model.onnx`,
      backend: backendsAt(server.origin).wasm,
      setups,
      encodings,
    },
  );
  console.log(JSON.stringify(figures));
} finally {
  await browser.close();
  server.close();
}
