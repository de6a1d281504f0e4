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

/**
 * In a page: offers the store rows of 100 kB, which do not compress, and then saves 400 kB of the
 * app's own. It gives the name of each error, and the bytes that the store ends with.
 */
async function fillThenSave({ rows, statedQuota }) {
  // Chromium does not state its true quota, and other browsers do.
  const estimate = navigator.storage.estimate.bind(navigator.storage);
  navigator.storage.estimate = async () => ({ ...(await estimate()), quota: statedQuota });
  const source = await (await fetch("/libs/universe/js/tile_store.js")).text();
  const Store = new Function("addToLibrary", `${source}; return OffstageTileStore`)(() => {});
  const noise = () => Uint8Array.from({ length: 100_000 }, () => 256 * Math.random());
  const errors = [];
  const put = (store, number) =>
    store
      .change(false, [], [], [[Uint8Array.of(number), noise()]], Infinity)
      .catch(({ name }) => errors.push(`app: ${name}`));

  // Each row comes from a visit of its own.
  const visit = () => new Store("tiles", { entries: 1000, bytes: 1e9 });
  for (let row = 0; row < rows; ++row) {
    await visit()
      .commit(false, [], [], [[Uint8Array.of(row), noise()]])
      .catch(({ name }) => errors.push(name));
  }
  const { bytes } = await visit().size();
  const saves = new Store("saves", { entries: 1000, bytes: 1e9 });
  for (let save = 0; save < 4; ++save) await put(saves, save);
  return { errors, bytes };
}

for (const hidesQuota of [false, true]) {
  const name = `the cache leaves the app room, ${hidesQuota ? "after a quota error" : "by estimate"}`;
  test(name, needsChromium, async (t) => {
    const { page, server } = await openPage(t);
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Storage.overrideQuotaForOrigin", {
      origin: server.origin,
      quotaSize: 2_000_000,
    });
    const statedQuota = hidesQuota ? 1e10 : 2_000_000;
    const { errors, bytes } = await page.evaluate(fillThenSave, { rows: 45, statedQuota });
    assert.deepEqual(errors, hidesQuota ? ["QuotaExceededError"] : []);
    assert.ok(bytes > 0 && bytes <= 1_000_000, `${bytes} bytes`);
  });
}

test("with no IndexedDB, as in Node, the tiles are the same", async () => {
  const site = new URL("../../build/web/site/", import.meta.url).href;
  const { wrong, hits, errors } = await fetchTiles([site, "00"]);
  assert.deepEqual([wrong, hits], [0, 0]);
  assert.ok(errors > 0);
});
