// A production build by webpack, with no setting, of a project that has installed the packed file.

import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";

import webpack from "webpack";

import { constantNet, withExternalData } from "./search/support.js";
import { openPage } from "./support/browser.js";
import { needsChromium, webgpuFlags } from "./support/chromium.js";
import { makeProject } from "./support/project.js";
import { isolation, root } from "./support/server.js";

const { project, run, pack } = makeProject();

test("under webpack each kind of worker starts, and a net loads", needsChromium, async (t) => {
  cpSync(`${root}web/test/user_project`, project, { recursive: true });
  writeFileSync(`${project}/package.json`, JSON.stringify({ type: "module" }));
  await run("npm", "install", await pack(), "--no-audit", "--offline");
  for (const name of ["tasks", "searcher"]) {
    for (const file of [`${name}.js`, `${name}.worker.js`, `${name}.worker.wasm`])
      cpSync(`${root}build/web/site/${file}`, `${project}/${file}`);
  }

  const site = `${project}/dist`;
  const stats = await promisify(webpack)({
    mode: "production",
    context: project,
    entry: "./everything.js",
    output: { path: site },
    performance: false,
  });
  const { errors, warnings } = stats.toJson("errors-warnings");
  assert.deepEqual([...errors, ...warnings], []);

  const { model, files } = withExternalData(constantNet({ value: 0.25 }));
  for (const [name, bytes] of files.set("model.onnx", model))
    writeFileSync(`${site}/${name}`, bytes);
  for (const name of ["ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.wasm"])
    cpSync(`${root}node_modules/onnxruntime-web/dist/${name}`, `${site}/${name}`);
  writeFileSync(`${site}/index.html`, '<!doctype html><script src="main.js"></script>');

  const serving = { folder: site, base: "/app/", path: "/app/", headers: isolation };
  const opened = await openPage(t, { ...serving, flags: webgpuFlags });
  assert.deepEqual(await opened.page.evaluate(() => globalThis.results), {
    ourPool: "Float32Array of 81, with relief",
    ownPool: 6,
    renderer: 3,
    search: 0.25,
    ownSearchService: "wasm",
  });
  assert.deepEqual(opened.errors, []);
});
