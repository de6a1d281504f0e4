// The C++ tests of libs/gpu, on SwiftShader.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";

import { openPage } from "./support/browser.js";
import { chromiumPath, needs, webgpuFlags } from "./support/chromium.js";
import { startBareChromium } from "./support/devtools.js";
import { root, startServer } from "./support/server.js";
import { reportCases } from "./support/suites.js";

const needsSuite = needs(
  chromiumPath && existsSync(`${root}build/web/site/gpu_suite.js`),
  "Chromium, or no GoogleTest source to build the suite with",
);

/** Runs in the page. Gives what the cases with these prefixes print. */
async function play(prefixes) {
  const { default: run } = await import("/build/web/site/gpu_suite.js");
  let output = "";
  await new Promise((end, onAbort) => {
    const print = (line) => (line === "[ END      ]" ? end() : (output += `${line}\n`));
    globalThis.onerror = onAbort;
    globalThis.onunhandledrejection = (event) => onAbort(event.reason);
    run({ arguments: ["/libs/gpu/test/plates", ...prefixes], print, printErr: print, onAbort });
  }).catch((error) => Promise.reject(new Error(`${error}\n${output.slice(-2000)}`)));
  return output;
}

/** Runs in the page. A hidden tab gets no frames, and its timers are slow. Here it has none. */
async function goDark() {
  while (!document.hidden) await new Promise((changed) => (document.onvisibilitychange = changed));
  globalThis.asked = 0;
  globalThis.frame = requestAnimationFrame.bind(globalThis);
  for (const name of ["setTimeout", "setInterval", "requestAnimationFrame"])
    globalThis[name] = () => ++globalThis.asked;
}

async function openHidden(t) {
  const server = await startServer();
  t.after(server.close);
  const browser = startBareChromium(webgpuFlags);
  t.after(browser.close);
  const page = await browser.open(`${server.origin}/web/test/page.html`);
  await browser.open("about:blank");
  await page.evaluate(goDark);
  return page;
}

const boots = ["WarmUp.BootsWithNoFrames", "WarmUp.LeavesTheFirstFrame", "Booting."];

test("the GPU layer in a page", needsSuite, async (t) => {
  const { page } = await openPage(t, { flags: webgpuFlags });
  await page.evaluate(() => void (globalThis.native = scheduler.yield));
  assert.ok((await reportCases(t, await page.evaluate(play, [""]))) > 45, "cases are missing");
  assert.ok(await page.evaluate(() => scheduler.yield === globalThis.native));
});

for (const [how, remove] of Object.entries({
  "the browser's own yield": () => {},
  "scheduler.yield removed": () => void delete globalThis.Scheduler.prototype.yield,
  "no scheduler at all": () => void (globalThis.scheduler = undefined),
})) {
  test(`boot ends in a hidden tab with ${how}`, needsSuite, async (t) => {
    const page = await openHidden(t);
    await page.evaluate(remove);
    const members = () => ({
      isNative: String(globalThis.scheduler?.yield).includes("[native code]"),
      postTask: typeof globalThis.scheduler?.postTask,
    });
    const before = await page.evaluate(members);
    assert.equal(before.isNative, how === "the browser's own yield");

    assert.ok((await reportCases(t, await page.evaluate(play, boots))) > 2);
    assert.deepEqual(await page.evaluate(members), before);
    assert.deepEqual(await page.evaluate(() => [document.hidden, globalThis.asked]), [true, 0]);
  });
}

test("a yield made of frames would stall in that tab", needsSuite, async (t) => {
  const page = await openHidden(t);
  await page.evaluate(() => {
    globalThis.yielded = new Promise((reached) => {
      scheduler.yield = () => new Promise((resume) => reached(globalThis.frame(resume)));
    });
  });
  const played = page.evaluate(play, ["Booting.YieldsForOneTurn"]).catch(() => {});
  await page.evaluate(() => globalThis.yielded);
  const second = new Promise((resolve) => setTimeout(resolve, 1000, "stalled"));
  assert.equal(await Promise.race([played, second]), "stalled");
});
