import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import { tilesFromWasm } from "./cases/tiles.js";
import { openPage } from "./support/browser.js";
import { needsChromium } from "./support/chromium.js";
import { root } from "./support/server.js";

function offstage(args, input) {
  return execFileSync(`${root}build/release/bin/offstage`, args, {
    input,
    encoding: "utf8",
    maxBuffer: Infinity,
  });
}

/** JSON has the shortest digits that give a float's bits, so they come back whole. */
const bitsOf = (floats) => [...new Uint32Array(Float32Array.from(floats, Number).buffer)];

function expectNativeBits(tiles) {
  const requests = tiles.map(({ request }) => JSON.stringify(request)).join("\n");
  const answers = offstage(["run", "universe.generateHeightfield"], requests).trim().split("\n");
  assert.equal(answers.length, 30);
  answers.forEach((line, index) => {
    const { elevations, water, cover } = JSON.parse(line);
    assert.deepEqual(tiles[index].bits, {
      elevations: bitsOf(elevations),
      water: bitsOf(water),
      cover,
    });
  });
  const { tasks } = JSON.parse(offstage(["tasks", "--json"]));
  const { example } = tasks.find(({ name }) => name === "universe.generateHeightfield");
  assert.ok(
    tiles.some(
      ({ request }) => JSON.stringify(request.surface) === JSON.stringify(example.surface),
    ),
    "make_surface agrees too",
  );
}

test("tiles from WebAssembly in Node have the native bits", async () => {
  expectNativeBits(await tilesFromWasm());
});

test("tiles from WebAssembly in Chromium have the native bits", needsChromium, async (t) => {
  const { page } = await openPage(t);
  const text = await page.evaluate(async () =>
    JSON.stringify(await (await import("./cases/tiles.js")).tilesFromWasm()),
  );
  expectNativeBits(JSON.parse(text));
});
