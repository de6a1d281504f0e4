// Nets whose weights lie in files beside them.

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import {
  assertNear,
  backendsAt,
  constantNet,
  ModelProto,
  opening,
  startInNode,
  startInPage,
  withExternalData,
} from "./search/support.js";
import { openPage } from "./support/browser.js";
import { needsChromium } from "./support/chromium.js";
import { root, startServer } from "./support/server.js";

const folder = mkdtempSync(`${tmpdir()}/offstage é `);
after(() => rmSync(folder, { recursive: true }));

function save(path, bytes) {
  mkdirSync(dirname(`${folder}/${path}`), { recursive: true });
  writeFileSync(`${folder}/${path}`, bytes);
}

function saveNet(name, { model, files }) {
  save(`${name}/model.onnx`, model);
  for (const [location, bytes] of files) save(`${name}/${location}`, bytes);
}

const external = (value, locate) => withExternalData(constantNet({ value }), locate);

/** Its weights are the attributes of Constant nodes. */
function inNodes({ model, files }) {
  const decoded = ModelProto.decode(model);
  for (const t of decoded.graph.initializer.splice(0)) {
    const attribute = [{ name: "value", type: 4, t }];
    decoded.graph.node.unshift({ opType: "Constant", output: [t.name], attribute });
  }
  return { model: ModelProto.encode(decoded).finish(), files };
}

const escapes = [
  "../a/model.onnx.data",
  "sub/../../a/model.onnx.data",
  "..\\a\\model.onnx.data",
  `${folder}/a/model.onnx.data`,
  "/a/model.onnx.data",
  pathToFileURL(`${folder}/a/model.onnx.data`).href,
];

saveNet("a", external(0.25));
saveNet("b", external(-0.5));
saveNet(
  "scattered",
  external(-0.75, (name) => `./weights é/${name} 100%`),
);
saveNet("nodes", inNodes(external(0.125)));
save("missing/model.onnx", external(1).model);
saveNet("short", external(1));
save("short/model.onnx.data", new Uint8Array(100));
save("encoded/model.onnx", external(1, () => "%2e%2e/a/model.onnx.data").model);
escapes.forEach((location, n) => save(`escape${n}/model.onnx`, external(1, () => location).model));

/** `base` is the URL of `folder`. Gives a way to load more. */
async function checkNets(t, worker, base, backend) {
  const init = (path) => worker.ask({ type: "init", modelUrl: `${base}/${path}`, backends });
  const backends = [backend];
  const failure = async (name) => (await init(`${name}/model.onnx`)).message;
  await worker.ask({ type: "init" });
  const { setup } = await opening(worker);
  const value = async () => (await worker.ask({ type: "policy", setup })).search.value;
  const assertLoads = async (path, expected) => {
    assert.equal((await init(path)).message, undefined);
    assertNear(await value(), expected, path);
  };

  await t.test("each net runs its own weights, a coach too", async () => {
    for (const [name, expected] of Object.entries({ scattered: -0.75, nodes: 0.125, a: 0.25 }))
      await assertLoads(`${name}/model.onnx`, expected);
    const { id } = await worker.ask({ type: "coach", modelUrl: `${base}/b/model.onnx` });
    const { model, files } = external(0);
    const total = model.length + files.get("model.onnx.data").length;
    assert.deepEqual((await worker.heard()).at(-2), {
      type: "loading",
      id,
      received: total,
      total,
    });
    assertNear(await value(), -0.5);
    await worker.ask({ type: "coach" });
    assertNear(await value(), 0.25);
  });

  await t.test("a missing file is named, and the net before plays on", async () => {
    const message = /^model fetch failed: its external data "model.onnx.data": (404|ENOENT)/;
    assert.match(await failure("missing"), message);
    assertNear(await value(), 0.25);
  });

  await t.test("a location outside the model's folder is refused", async () => {
    for (const n of escapes.keys())
      assert.match(await failure(`escape${n}`), /is not a file in the model's folder/, escapes[n]);
    assert.match(await failure("encoded"), /404|ENOENT/);
  });

  await t.test("a file that is cut short is refused", async () => {
    assert.match(await failure("short"), /"model.onnx.data": it is cut short, at 100 bytes/);
  });

  await t.test("the name of a backend may be in any case", async () => {
    backends[0] = { ...backend, name: "WASM", ep: undefined };
    const { batch, message } = await init("a/model.onnx");
    assert.equal(batch, 16, message);
  });
  return { failure, assertLoads };
}

test("external data in Node", async (t) => {
  const { wasm } = backendsAt(pathToFileURL(root.slice(0, -1)).href);
  const base = pathToFileURL(folder).href;
  const { failure, assertLoads } = await checkNets(t, startInNode(t), base, wasm);

  await t.test("a link may lead only to where the model's own does", async () => {
    mkdirSync(`${folder}/linked`);
    for (const name of ["model.onnx", "model.onnx.data"])
      symlinkSync(`../b/${name}`, `${folder}/linked/${name}`);
    await assertLoads("linked/model.onnx", -0.5);
    save("astray/model.onnx", external(1).model);
    symlinkSync("../b/model.onnx.data", `${folder}/astray/model.onnx.data`);
    assert.match(await failure("astray"), /a link that leaves the model's folder/);
  });

  await t.test(
    "a model that is a link has its target's weights, unless that is in doubt",
    async () => {
      mkdirSync(`${folder}/latest`);
      symlinkSync("../a/model.onnx", `${folder}/latest/model.onnx`);
      await assertLoads("latest/model.onnx", 0.25);
      save("latest/model.onnx.data", external(1).files.get("model.onnx.data"));
      assert.match(await failure("latest"), /the model is a link, so it could be/);
    },
  );
});

async function checkInPage(t, { page, server }) {
  const host = await startServer({ folder, headers: { "Access-Control-Allow-Origin": "*" } });
  t.after(host.close);
  const worker = await startInPage(t, page);
  const { wasm } = backendsAt(server.origin);
  const { failure, assertLoads } = await checkNets(t, worker, host.origin, wasm);

  await t.test("a host's front page is not taken for weights", async () => {
    host.routes.set("/missing/model.onnx.data", (response) =>
      response.writeHead(200, { "Content-Type": "text/html" }).end(" ".repeat(1e6)),
    );
    assert.match(await failure("missing"), /"model.onnx.data": the server sent a web page/);
  });

  await t.test("the weights are asked for with the model's query", async () => {
    host.rewrites.set("/a/model.onnx.data?v=2", "/b/model.onnx.data");
    await assertLoads("a/model.onnx?v=2", -0.5);
  });

  await t.test("a model with no folder says so", async () => {
    const url = `data:;base64,${Buffer.from(external(1).model).toString("base64")}`;
    const { message } = await worker.ask({ type: "init", modelUrl: url, backends: [wasm] });
    assert.match(message, /a data: URL has no folder/);
  });
}

test("external data in Chromium", needsChromium, async (t) => {
  const site = await openPage(t);
  // A test of its own ends the worker while the browser is still open.
  await t.test("from another origin", (inner) => checkInPage(inner, site));
});
