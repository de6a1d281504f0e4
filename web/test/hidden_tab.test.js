import assert from "node:assert/strict";
import { test } from "node:test";

import { needsChromium } from "./support/chromium.js";
import { startBareChromium } from "./support/devtools.js";
import { startServer } from "./support/server.js";

async function workWhileHidden() {
  while (!document.hidden) await new Promise((changed) => (document.onvisibilitychange = changed));
  // A hidden tab gets no frames, and its timers are merely slow. Here it gets neither.
  globalThis.setTimeout = () => 0;
  const pool = await (await import("./cases/helpers.js")).openPool({ workers: 2 });
  const jobs = Array.from({ length: 500 }, () =>
    pool.run("test.triangle", { up_to: 10, fail_at: 0, throw_at: 0 }),
  );
  return [(await Promise.all(jobs)).reduce((a, b) => a + b), document.visibilityState];
}

test("a pool starts and works in a hidden tab", needsChromium, async (t) => {
  const server = await startServer();
  t.after(server.close);
  const browser = startBareChromium();
  t.after(browser.close);
  const page = await browser.open(`${server.origin}/web/test/page.html`);
  await browser.open("about:blank");
  assert.deepEqual(await page.evaluate(workWhileHidden), [500 * 55, "hidden"]);
});
