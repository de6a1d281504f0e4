// Runs the two suites that every environment must pass. `call` runs an export of cases/index.js there.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";

import { openPage } from "./browser.js";
import { needs } from "./chromium.js";
import { root } from "./server.js";

const needsSuite = needs(
  existsSync(`${root}build/web/site/conformance.js`),
  "GoogleTest source to build it with",
);

/** These start threads, or count them in /proc. */
const nativeOnly = ["*TakesJobsFromOtherThreads*", "*LeavesNoThreadOrDescriptorBehind*"];

/** Makes a subtest of each case in GoogleTest's output, and gives their number. */
export async function reportCases(test, output) {
  const cases = [...output.matchAll(/^\[ RUN {6}\] (\S+)\n([^]*?)^\[ +(OK|FAILED|SKIPPED) +\]/gm)];
  for (const [, name, said, verdict] of cases) {
    await test.test(name, () => assert.equal(verdict, "OK", said));
  }
  return cases.length;
}

export async function runConformance(test, call, { without = [] } = {}) {
  await test.test("the conformance suite", needsSuite, async (suite) => {
    const { status, output } = await call(
      "conformance",
      `-${[...nativeOnly, ...without].join(":")}`,
    );
    const count = await reportCases(suite, output);
    assert.equal(status, 0, output.slice(-2000));
    assert.ok(count > 70, "the suite has lost its cases");
  });
}

export async function runCases(test, call, traits) {
  for (const name of await call("caseNames", traits))
    await test.test(name, () => call("runCase", name));
}

/** Both suites, in a page that `openPage` opens with the other options. */
export async function runInChromium(
  test,
  { isolated = false, hearsPolls = true, without, ...options } = {},
) {
  const { page, errors } = await openPage(test, options);
  const frame = page.frames().at(-1);
  assert.equal(await frame.evaluate(() => "SharedArrayBuffer" in globalThis), isolated);
  const call = (...args) =>
    frame.evaluate(
      async ([name, argument]) => (await import("./cases/index.js"))[name](argument),
      args,
    );
  await runCases(test, call, { hearsPolls, deaf: !hearsPolls, browser: true });
  await runConformance(test, call, { without });
  assert.deepEqual(errors, []);
}
