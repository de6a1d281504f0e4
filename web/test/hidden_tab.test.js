// Playwright keeps every page visible, so this speaks the DevTools protocol itself.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";

import { chromiumPath, needsChromium, quietFlags } from "./support/chromium.js";
import { startServer } from "./support/server.js";

function startChromium(t) {
  const profile = mkdtempSync(`${tmpdir()}/offstage-`);
  const flags = [
    ...quietFlags,
    "--headless",
    "--remote-debugging-pipe",
    `--user-data-dir=${profile}`,
  ];
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const browser = spawn(chromiumPath, flags, {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const waiting = [];
  let unread = "";
  browser.stdio[4].setEncoding("utf8").on("data", (text) => {
    const messages = (unread + text).split("\0");
    unread = messages.pop();
    for (const { id, result, error } of messages.map((each) => JSON.parse(each)))
      waiting[id]?.(result ?? error);
  });
  const send = (method, params, sessionId) =>
    new Promise((resolve) => {
      const id = waiting.push(resolve) - 1;
      browser.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    });
  t.after(async () => {
    send("Browser.close");
    await once(browser, "exit");
    rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
  });
  return send;
}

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
  const send = startChromium(t);
  const { targetId } = await send("Target.createTarget", { url: "about:blank" });
  const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
  await send("Page.navigate", { url: `${server.origin}/web/test/page.html` }, sessionId);
  await send("Target.createTarget", { url: "about:blank" });
  const expression = `(${workWhileHidden})()`;
  const answer = await send(
    "Runtime.evaluate",
    { expression, awaitPromise: true, returnByValue: true },
    sessionId,
  );
  assert.deepEqual(answer.result?.value, [500 * 55, "hidden"], JSON.stringify(answer));
});
