// The search worker, used as the Azul site's page uses it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import {
  assertNear,
  azulData,
  azulNets,
  backendsAt,
  constantNet,
  needsAzulData,
  opening,
  oracleOf,
  startInPage,
} from "./search/support.js";
import { openPage } from "./support/browser.js";
import { needsChromium, webgpuFlags } from "./support/chromium.js";

const cancel = { type: "cancel" };

async function openSite(t, options) {
  const { page, server, errors } = await openPage(t, options);
  t.after(() => assert.deepEqual(errors, []));
  let files = 0;
  /** Gives the URL from which `bytes` are now served. */
  const host = (bytes, headers = { "Content-Length": bytes.length }) => {
    const path = `/models/${++files}.onnx`;
    server.routes.set(path, (response) => response.writeHead(200, headers).end(bytes));
    return server.origin + path;
  };
  const withMishap = (entry, query) => {
    const words = new URLSearchParams({ real: entry.module, ...query });
    return { ...entry, module: `${server.origin}/web/test/search/mishap_runtime.js?${words}` };
  };
  /** What has been asked for of onnxruntime-web since the last call. */
  const downloaded = () =>
    server.requested.splice(0).flatMap((path) => path.match(/dist\/(ort.*)/)?.[1] ?? []);
  return { page, server, host, withMishap, downloaded, ...backendsAt(server.origin) };
}

const valueOf = async (worker, setup) => (await worker.ask({ type: "policy", setup })).search.value;

/** A net's best move, its prior and the value, for the first `count` of the oracle's positions. */
async function checkNet(worker, host, backend, name, count) {
  const modelUrl = host(readFileSync(`${azulData}nets/${name}/model.onnx`));
  const ready = await worker.ask({ type: "init", modelUrl, backends: [backend] });
  assert.equal(ready.margin, name === "attention-untrained", ready.message);
  const oracle = oracleOf(name).slice(0, count);
  const replies = await worker.askAll(oracle.map(({ setup }) => ({ type: "policy", setup })));
  oracle.forEach(({ legal, priors, value }, index) => {
    const { action, search } = replies[index];
    assertNear(search.value, value, name);
    assertNear(search.prior, Math.max(...priors), name);
    assertNear(priors[legal.indexOf(action)], Math.max(...priors), name);
  });
}

test("the search worker in Chromium with no GPU", needsChromium, async (t) => {
  const { page, server, host, withMishap, downloaded, webgpu, wasm } = await openSite(t);
  const net = constantNet({ value: 0.25 });
  const init = { type: "init", modelUrl: host(net), backends: [webgpu, wasm] };
  const wasmFiles = ["ort.wasm.bundle.min.mjs", "ort-wasm-simd-threaded.wasm"];

  // As a site would have it: in its own folder, and under another name.
  server.rewrites.set("/js/opponent.js", "/web/dist/search/worker.js");
  server.rewrites.set("/js/worker.wasm", "/web/dist/search/worker.wasm");
  await t.test("under a site's own name", async (t) => {
    const worker = await startInPage(t, page, "/js/opponent.js");

    await t.test("takes an init at once, and downloads only the runtime that can run", async () => {
      assert.deepEqual(await worker.ask(init), {
        type: "ready",
        id: 1,
        bytes: net.length,
        backend: "wasm",
        batch: 16,
        margin: false,
        outputs: ["policy", "value"],
        fallbacks: ["webgpu: this browser offers no GPU adapter"],
      });
      const loading = { type: "loading", id: 1, received: net.length, total: net.length };
      assert.deepEqual((await worker.heard()).at(-2), loading);
      assert.deepEqual(downloaded(), wasmFiles);
      assert.equal(await page.evaluate("crossOriginIsolated"), false);
    });
    const { setup, legal, move } = await opening(worker);

    await t.test("searches", async () => {
      const { action, search } = await worker.ask({ type: "search", setup, maxSims: 500 });
      assert.ok(legal.includes(action));
      assert.deepEqual([search.sims, search.backend, search.top.length], [500, "wasm", 5]);
    });

    await t.test("keeps its net when the next is missing, cut short or too large", async () => {
      server.routes.set("/cut", (response) => {
        response.writeHead(200, { "Content-Length": 99 }).write("x", () => response.destroy());
      });
      server.routes.set("/huge", (response) => {
        response.writeHead(200, { "Content-Length": 2 ** 30 + 1 }).write("x".repeat(4096));
      });
      const failure = async (path) =>
        (await worker.ask({ ...init, modelUrl: server.origin + path })).message;
      assert.equal(await failure("/gone.onnx"), "model fetch failed: 404 Not Found");
      assert.match(await failure("/cut"), /^model fetch failed: \w/);
      assert.match(await failure("/huge"), /^model fetch failed: it is larger than the limit/);
      assertNear(await valueOf(worker, setup), 0.25);
    });

    await t.test(
      "takes advice from a coach, here a compressed one, until it is dropped",
      async () => {
        const coach = constantNet({ value: -0.5, favourite: move });
        const packed = gzipSync(coach);
        const headers = { "Content-Encoding": "gzip", "Content-Length": packed.length };
        const { id, bytes } = await worker.ask({ type: "coach", modelUrl: host(packed, headers) });
        assert.equal(bytes, coach.length);
        const loading = { type: "loading", id, received: coach.length, total: packed.length };
        assert.deepEqual((await worker.heard()).at(-2), loading);
        const { action, search } = await worker.ask({ type: "policy", setup, budgetS: 0 });
        assert.deepEqual([action, search.value], [move, -0.5]);
        assert.equal((await worker.ask({ type: "coach", modelUrl: null })).coach, false);
        assertNear(await valueOf(worker, setup), 0.25);
      },
    );

    await t.test(
      "ends an analysis at a cancel, and not the requests right behind that",
      async () => {
        const [{ analysis }, { coach }, { search }] = await worker.interrupt([
          { type: "analyze", setup, budgetS: 3600 },
          cancel,
          { type: "rate", setup, actionId: move, maxSims: 400 },
          { type: "search", setup, maxSims: 300 },
        ]);
        assert.ok(analysis.sims >= 64 && analysis.children.length > 1);
        assert.deepEqual([coach.sims, coach.delta <= 0, search.sims], [400, true, 300]);
      },
    );

    await t.test("ends a search that has not begun, and ignores a cancel when idle", async () => {
      const [first, second] = await worker.askAll([
        cancel,
        { type: "search", setup, budgetS: 3600 },
        cancel,
        { type: "search", setup, maxSims: 300 },
      ]);
      assert.ok(legal.includes(first.action));
      assert.equal(second.search.sims, 300);
    });

    await t.test("says what is wrong with a net, and keeps its runtime for the next", async () => {
      const failure = async (bytes) =>
        (await worker.ask({ ...init, modelUrl: host(bytes), backends: [wasm] })).message;
      const prefix = /^no usable onnxruntime backend — wasm: /.source;
      assert.match(await failure(Buffer.from("<!doctype html>")), RegExp(`${prefix}.*protobuf`));
      assert.match(await failure(constantNet({ value: 0, actions: 7 })), /\[2, 7\].*\[2, 180\]/);
      assert.equal((await worker.ask(init)).backend, "wasm");
      assert.deepEqual(downloaded(), []);
    });

    await t.test("agrees with the oracle on three nets", needsAzulData, async () => {
      for (const name of azulNets) await checkNet(worker, host, wasm, name, 200);
    });
  });

  await t.test("skips webgpu, unfetched and unlisted, where it cannot run", async (t) => {
    for (const missing of ["WebAssembly.Suspending", "WorkerNavigator.prototype.gpu"]) {
      const script = `import "${server.origin}/web/dist/search/worker.js"; delete ${missing};`;
      const path = new URL(host(script, { "Content-Type": "text/javascript" })).pathname;
      const worker = await startInPage(t, page, path);
      const { message } = await worker.ask({ ...init, backends: [webgpu, { name: "last" }] });
      assert.match(message, /^no usable onnxruntime backend — last: [^;]*needs a module[^;]*$/);
      assert.deepEqual(downloaded(), []);
    }
  });

  await t.test("falls past each entry that fails, and tries those afresh next time", async (t) => {
    const worker = await startInPage(t, page);
    const backends = [
      { ...wasm, name: "a", wasm: undefined },
      { ...wasm, name: "b", module: `${server.origin}/late.mjs` },
      { ...wasm, name: "c", wasm: `${server.origin}/late.wasm` },
      { ...wasm, name: "d", module: `${server.origin}/web/test/search/talk.js` },
      wasm,
    ];
    const { backend, fallbacks } = await worker.ask({ ...init, backends });
    assert.equal(backend, "wasm", "though its module has just failed with another binary");
    [/^a: .*needs a wasm/, /^b: .*late\.mjs/, /^c: /, /^d: .*is not onnxruntime-web/].forEach(
      (reason, index) => assert.match(fallbacks[index], reason),
    );
    server.rewrites.set("/late.mjs", new URL(wasm.module).pathname);
    server.rewrites.set("/late.wasm", new URL(wasm.wasm).pathname);
    for (const entry of backends.slice(1, 3)) {
      assert.equal((await worker.ask({ ...init, backends: [entry] })).backend, entry.name);
    }
  });

  await t.test("releases old nets, and goes on when a backend dies in mid-search", async (t) => {
    const worker = await startInPage(t, page);
    const backends = [{ ...withMishap(wasm, { how: "throw", at: 20 }), name: "frail" }, wasm];
    for (let times = 0; times < 3; ++times) {
      assert.equal((await worker.ask({ ...init, backends })).backend, "frail");
    }
    const { setup } = await opening(worker);
    const { search } = await worker.ask({ type: "search", setup, maxSims: 500 });
    assert.deepEqual([search.backend, search.sims], ["wasm", 500]);
  });

  await t.test("answers every open and later request after a trap", async (t) => {
    const worker = await startInPage(t, page);
    const search = { type: "search", setup: (await opening(worker)).setup, budgetS: 3600 };
    await worker.ask({ ...init, backends: [withMishap(wasm, { how: "trap", at: 5 })] });
    const replies = await worker.askAll([search, init]);
    for (const { message } of [...replies, ...(await worker.askAll([cancel, search]))]) {
      assert.equal(message, "the search worker crashed: unreachable");
    }
  });

  await t.test("answers every request when its WebAssembly is missing", async (t) => {
    server.rewrites.delete("/js/worker.wasm");
    const worker = await startInPage(t, page, "/js/opponent.js");
    for (const { message } of [...(await worker.askAll([init, init])), await worker.ask(init)]) {
      assert.match(message, /^the \.wasm file of .*opponent\.js could not be loaded/);
    }
  });
});

test("the search worker in Chromium with WebGPU", needsChromium, async (t) => {
  const site = await openSite(t, { flags: webgpuFlags });
  const { page, host, withMishap, downloaded, webgpu, wasm } = site;
  const init = { type: "init", modelUrl: host(constantNet({ value: 0.25 })) };

  await t.test("on one runtime", async (t) => {
    const worker = await startInPage(t, page);
    const { setup } = await opening(worker);

    await t.test("searches and coaches there, from one init to the next", async () => {
      for (let times = 0; times < 2; ++times) {
        const ready = await worker.ask({ ...init, backends: [webgpu, wasm] });
        assert.deepEqual([ready.backend, ready.batch, ready.fallbacks], ["webgpu", 64, []]);
        await worker.ask({ type: "coach", modelUrl: host(constantNet({ value: -0.5 })) });
        assertNear(await valueOf(worker, setup), -0.5);
        const [, { search }] = await worker.interrupt([
          { type: "analyze", setup, budgetS: 3600 },
          cancel,
          { type: "search", setup, maxSims: 100 },
        ]);
        assert.deepEqual([search.backend, search.sims], ["webgpu", 100]);
      }
      const files = ["ort.jspi.bundle.min.mjs", "ort-wasm-simd-threaded.jspi.wasm"];
      assert.deepEqual(downloaded(), files);
    });

    await t.test("agrees with the oracle", needsAzulData, () =>
      checkNet(worker, host, webgpu, "charcoal", 5),
    );
  });

  for (const how of ["lose", "hang"]) {
    await t.test(`falls to wasm when the device is lost in mid-search (${how})`, async (t) => {
      const worker = await startInPage(t, page);
      await worker.ask({ ...init, backends: [withMishap(webgpu, { how, at: 4 }), wasm] });
      const { setup } = await opening(worker);
      const { search, message } = await worker.ask({ type: "search", setup, maxSims: 200 });
      assert.deepEqual([search?.backend, search?.sims], ["wasm", 200], message);
    });
  }
});
