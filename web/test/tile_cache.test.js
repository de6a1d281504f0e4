import assert from "node:assert/strict";
import { test } from "node:test";

import { openPage } from "./support/browser.js";
import { needsChromium } from "./support/chromium.js";

/** Runs fixtures/cached_tiles.cpp, here or in a page. Its store holds three tiles. */
async function fetchTiles([site, script]) {
  const { default: run } = await import(`${site}cached_tiles.js`);
  const line = await new Promise((print, onAbort) => {
    run({ arguments: [site, script], print, onAbort }).catch(onAbort);
  });
  return JSON.parse(line);
}

/** In a page: flips a bit of one row, and puts something that is no row in place of another. */
async function damageTwoRows() {
  const answerTo = (request) =>
    new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await answerTo(indexedDB.open("tiles"));
  const transaction = database.transaction("tiles", "readwrite");
  const tiles = transaction.objectStore("tiles");
  const [first, second] = await answerTo(tiles.getAllKeys());
  const row = await answerTo(tiles.get(first));
  row[30_000] ^= 1;
  tiles.put(row, first);
  tiles.put(null, second);
  await new Promise((resolve) => (transaction.oncomplete = resolve));
  database.close();
}

const counts = (changes) => ({ wrong: 0, hits: 0, invalid: 0, errors: 0, entries: 3, ...changes });

test("tiles are kept in IndexedDB", needsChromium, async (t) => {
  const { page, server, errors } = await openPage(t);
  const fetch = (script) => page.evaluate(fetchTiles, [`${server.origin}/build/web/site/`, script]);

  await t.test("over a reload", async () => {
    assert.deepEqual(await fetch("012"), counts());
    await page.reload();
    assert.deepEqual(await fetch("210"), counts({ hits: 3 }));
  });
  await t.test("and the least recently used goes first", async () => {
    assert.deepEqual(await fetch("3"), counts());
    assert.deepEqual(await fetch("013"), counts({ hits: 3 }));
  });
  await t.test("and a damaged row is replaced", async () => {
    await page.evaluate(damageTwoRows);
    assert.deepEqual(await fetch("013"), counts({ hits: 1, invalid: 2 }));
    assert.deepEqual(await fetch("013"), counts({ hits: 3 }));
  });
  await t.test("within the limit, by two programs at once", async () => {
    for (const { wrong, errors, entries } of await Promise.all([fetch("2450"), fetch("5421")])) {
      assert.deepEqual([wrong, errors, entries], [0, 0, 3]);
    }
  });
  await t.test("until they are cleared", async () => {
    assert.deepEqual(await fetch("1c1").then(({ entries }) => entries), 1);
  });
  assert.deepEqual(errors, []);
});

test("with no IndexedDB, as in Node, the tiles are the same", async () => {
  const site = new URL("../../build/web/site/", import.meta.url).href;
  const { wrong, hits, errors } = await fetchTiles([site, "00"]);
  assert.deepEqual([wrong, hits], [0, 0]);
  assert.ok(errors > 0);
});
