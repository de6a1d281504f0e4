import assert from "node:assert/strict";
import { test } from "node:test";

import { openPage } from "./support/browser.js";
import { needsChromium } from "./support/chromium.js";
import { runInChromium } from "./support/suites.js";

test("in Chromium with no headers", needsChromium, (t) => runInChromium(t));

test(
  "a page left open across a deploy gets version_mismatch from the new worker",
  needsChromium,
  async (t) => {
    const { page, server } = await openPage(t);
    await page.evaluate(async () => {
      const { openPool, outcome } = await import("./cases/helpers.js");
      const pool = await openPool();
      globalThis.run = (task, request) => outcome(pool.run(task, request));
    });
    const run = (...args) => page.evaluate((args) => globalThis.run(...args), args);
    const echo = { number: 1, text: "" };
    assert.equal(await run("test.echo", echo), "ok");

    server.rewrites.set("/build/web/site/tasks.worker.js", "/build/web/site/newer.worker.js");
    assert.equal(await run("test.echo", echo), "ok", "the old worker serves on");
    assert.equal(await run("web.mishap", "trap"), "worker_died");
    assert.equal(await run("test.echo", echo), "version_mismatch");
    assert.equal(await run("test.chatter", { count: 1 }), "version_mismatch");
    assert.equal(await run("web.mishap", ""), "unknown_task");
    assert.equal(await run("test.ticket", {}), "ok", "an unchanged task goes on");
  },
);

test(
  "the yield is added where there is none, and uses no frame or timer",
  needsChromium,
  async (t) => {
    const { page } = await openPage(t, {
      before: () => {
        delete Scheduler.prototype.yield;
        scheduler.mine = "kept";
      },
    });
    const seen = await page.evaluate(async () => {
      const before = typeof scheduler.yield;
      await (await import("./cases/helpers.js")).openPool();
      globalThis.setTimeout = globalThis.requestAnimationFrame = () => {};
      const order = [];
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => order.push("a message");
      port2.postMessage(0);
      for (let turn = 0; turn < 100; ++turn) await scheduler.yield();
      return [before, scheduler.mine, typeof scheduler.postTask, ...order];
    });
    assert.deepEqual(seen, ["undefined", "kept", "function", "a message"]);
  },
);

test(
  "a browser's own yield is kept, and one with no scheduler gets one",
  needsChromium,
  async (t) => {
    for (const [before, isNative] of [
      [undefined, true],
      [() => delete globalThis.scheduler, false],
    ]) {
      const { page } = await openPage(t, { before });
      const text = await page.evaluate(async () => {
        await (await import("./cases/helpers.js")).openPool();
        await scheduler.yield();
        return String(scheduler.yield);
      });
      assert.equal(text.includes("[native code]"), isNative);
    }
  },
);
