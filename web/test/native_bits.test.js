import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

import universe from "../dist/universe.js";
import { closeAll, openPool } from "./cases/helpers.js";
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

test("stars and worlds from WebAssembly have the native bits", async (t) => {
  const pool = await openPool({ workers: 1 }, universe);
  t.after(closeAll);
  const parse = (text) =>
    JSON.parse(text, (key, value) => (key === "color" ? bitsOf(value) : value));
  const { tasks } = JSON.parse(offstage(["tasks", "--json"]));
  const surveys = tasks.filter(({ name }) => /^universe\.(survey|find|generateCell)/.test(name));
  assert.equal(surveys.length, 5);
  for (const { name, example } of surveys) {
    const native = offstage(["run", name], JSON.stringify(example));
    assert.ok(native.length > 1000, name);
    assert.deepEqual(parse(JSON.stringify(await pool.run(name, example))), parse(native), name);
  }
});

test("tiles from WebAssembly in Chromium have the native bits", needsChromium, async (t) => {
  const { page } = await openPage(t);
  const text = await page.evaluate(async () =>
    JSON.stringify(await (await import("./cases/tiles.js")).tilesFromWasm()),
  );
  expectNativeBits(JSON.parse(text));
});
