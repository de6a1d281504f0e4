// The pool and the search worker in Firefox and WebKit.

import assert from "node:assert/strict";
import { test } from "node:test";

import { backendsAt, constantNet, opening, startInNode, startInTab } from "../search/support.js";
import { drivenBrowsers, startTab } from "../support/driven.js";
import { isolation, startServer } from "../support/server.js";
import { runCases, runConformance } from "../support/suites.js";

async function checkPool(t, tab, isolated) {
  const inPage = async ([name, argument]) =>
    (await import("/web/test/cases/index.js"))[name](argument);
  await runCases(t, (...args) => tab.evaluate(inPage, args), { hearsPolls: true, browser: true });

  // The conformance suite is slow in Firefox, so it runs once, and without its longest case.
  if (isolated || !(await tab.evaluate(() => "Suspending" in WebAssembly))) return;
  const call = (...args) => tab.evaluate(inPage, args, 240_000);
  await runConformance(t, call, { without: ["*UnderAnyMix*"] });
}

/** It must come before all else that loads a module in the page. */
async function checkYield(tab, isNative) {
  const seen = await tab.evaluate(async () => {
    const before = typeof globalThis.scheduler?.yield;
    const { closeAll, openPool } = await import("/web/test/cases/helpers.js");
    await openPool();
    closeAll();
    const { setTimeout, requestAnimationFrame } = globalThis;
    globalThis.setTimeout = globalThis.requestAnimationFrame = () => {};
    let heard = false;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => (heard = true);
    port2.postMessage(0);
    for (let turn = 0; turn < 100; ++turn) await scheduler.yield();
    Object.assign(globalThis, { setTimeout, requestAnimationFrame });
    return { before, heard, source: String(scheduler.yield) };
  });
  assert.equal(seen.before, isNative ? "function" : "undefined");
  assert.equal(seen.source.includes("[native code]"), isNative);
  assert.ok(isNative || seen.heard, "a message waited behind 100 yields");
}

async function checkSearch(t, tab, server) {
  const worker = await startInTab(t, tab, "/web/test/search/stamping_worker.js");
  const init = { type: "init", game: "connect4", modelUrl: "shipped" };
  assert.equal((await worker.ask(init)).type, "ready");
  const { setup, legal } = await worker.ask({ type: "position", seed: 1 });

  await t.test("plays Connect Four with the shipped net just as it does in Node", async (t) => {
    const inNode = startInNode(t);
    await inNode.ask(init);
    const request = { type: "search", setup, maxSims: 600, seed: 1 };
    const untimed = ({ action, search }) => ({ action, ...search, elapsedS: 0, rate: 0 });
    const found = untimed(await worker.ask(request));
    assert.equal(found.sims, 600);
    assert.deepEqual(found, untimed(await inNode.ask(request)));
  });

  await t.test("ends a search at a cancel, and not the one behind that", async () => {
    const [first, second] = await worker.interrupt([
      { type: "search", setup, budgetS: 3600 },
      { type: "cancel" },
      { type: "search", setup, maxSims: 300 },
    ]);
    assert.ok(legal.includes(first.action) && first.search.sims > 0);
    assert.equal(second.search.sims, 300);
  });

  await t.test("searches while the page is busy", async () => {
    const endsMeanwhile = async ([setup, busyMs]) => {
      const reply = globalThis.talk.ask({ type: "search", setup, budgetS: 0.05 });
      const end = Date.now() + busyMs;
      while (Date.now() < end);
      const { search, postedAt } = await reply;
      return search.sims > 0 && postedAt < end;
    };
    // A loaded machine gets more time. A worker that waits for the page fails with any.
    for (const busyMs of [300, 1500, 7500])
      if (await tab.evaluate(endsMeanwhile, [setup, busyMs])) return;
    assert.fail("the search waited for the page");
  });

  await t.test("falls from webgpu to onnxruntime-web's wasm", async () => {
    server.routes.set("/net.onnx", (response) => response.end(constantNet({ value: 0.25 })));
    const backends = Object.values(backendsAt(server.origin));
    const modelUrl = `${server.origin}/net.onnx`;
    const ready = await worker.ask({ type: "init", game: "azul", modelUrl, backends });
    assert.equal(ready.backend, "wasm", ready.message);
    const { search } = await worker.ask({ type: "policy", setup: (await opening(worker)).setup });
    assert.equal(search.value, 0.25);
  });
}

for (const browser of drivenBrowsers) {
  for (const isolated of [false, true]) {
    const name = `in ${browser.name} with ${isolated ? "isolation" : "no"} headers`;
    test(name, browser.needs, async (t) => {
      const tab = await startTab(t, browser);
      const server = await startServer({ headers: isolated ? isolation : {} });
      t.after(server.close);
      await tab.open(`${server.origin}/web/test/page.html`);
      assert.equal(await tab.evaluate(() => crossOriginIsolated), isolated);

      const isNative = browser.name !== "WebKit";
      await t.test(`the yield is ${isNative ? "the browser's own" : "the stand-in"}`, () =>
        checkYield(tab, isNative),
      );
      await t.test("the search worker", (t) => checkSearch(t, tab, server));
      // These come last, since WebKit cannot stop the worker that one of them leaves spinning.
      await checkPool(t, tab, isolated);
      assert.deepEqual(await tab.errors(), []);
    });
  }
}
