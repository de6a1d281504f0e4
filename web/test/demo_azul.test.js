import assert from "node:assert/strict";
import { test } from "node:test";

import { openPage } from "./support/browser.js";
import { needsChromium } from "./support/chromium.js";
import { root } from "./support/server.js";

const site = { folder: `${root}build/web/demo`, base: "/sub/", path: "/sub/azul/" };
const floorCosts = [0, 1, 2, 4, 6, 8, 11, 14];
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** In the page: each side's column of the score sheet, with what its board shows. */
function readScores() {
  const rows = [...document.querySelectorAll("#sheet tbody tr")];
  return [...document.querySelectorAll(".board")].map((board, side) => ({
    sheet: Object.fromEntries(
      rows.map(({ cells }) => [
        cells[0].textContent,
        +cells[side + 1].textContent.replace("−", "-"),
      ]),
    ),
    score: +board.querySelector(".score").textContent,
    onFloor: board.querySelectorAll(".floor .tile").length,
    fullRows: board.querySelectorAll(".cleared").length,
    points: [...board.querySelectorAll("[data-points]")].map((cell) => +cell.dataset.points),
  }));
}

/** The totals are the worker's, so this checks the page's own account of them against the rules. */
function checkScores({ sheet, score, onFloor, fullRows, points }, lastScore) {
  const { Score: total, ...parts } = sheet;
  assert.deepEqual([parts.Before, total, sum(Object.values(parts))], [lastScore, score, score]);
  assert.deepEqual([points.length, sum(points)], [fullRows, parts["New wall tiles"]]);
  assert.equal(Math.abs(parts.Floor), Math.min(floorCosts[onFloor], lastScore + sum(points)));
}

test("the Azul demo", needsChromium, async (t) => {
  const { page, errors, server } = await openPage(t, site);
  page.setDefaultTimeout(120_000);
  const count = (selector) => page.locator(selector).count();
  const press = (name) => page.getByRole("button", { name }).click();
  const tiles = (within) =>
    page.$$eval(`${within} .slot .tile`, (tiles) => tiles.map((tile) => tile.dataset.tile));
  const offered = page.locator("#supply [tabindex='0']").first();
  const sheet = page.locator("#sheet:visible");
  await page.getByRole("radio", { name: "1", exact: true }).check({ force: true });

  await t.test("plays the hinted move by mouse, grades it, and takes it back", async () => {
    await page.locator("#supply .best").first().waitFor();
    assert.match(await page.textContent("#advice"), /^Hint: \d \w+ from factory \d → /);
    const dealt = await tiles("#supply");
    assert.equal(dealt.length, 21);
    await page.locator("#supply .best").first().click();
    await page.locator("#your-board .line").nth(4).click();
    await page.locator("#rival-board .last").waitFor();
    assert.match(await page.textContent("#grades"), /^\d \w+ from factory \d → row 5/);
    assert.match(await page.textContent("#last-move"), /^Offstage took /);
    assert.equal((await tiles(".table")).length, 21);
    await press("Take back");
    await page.locator("#rival-board .last").waitFor({ state: "detached" });
    assert.deepEqual(await tiles("#supply"), dealt);
    assert.deepEqual([await count(".board .slot .tile"), await count("#grades li")], [0, 0]);
  });

  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    self.seeds = [];
    Worker.prototype.postMessage = function (message, ...rest) {
      if (message.type === "position" && message.setup) self.seeds.push(message.seed);
      postMessage.call(this, message, ...rest);
    };
  });
  let rounds = 0;

  await t.test("plays a whole game by keyboard, and explains each round's score", async () => {
    // With no tiles in flight, Offstage replies at once.
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.getByRole("status").click();
    await page.keyboard.press("ArrowRight");
    let totals = [0, 0];
    for (let isOver = false; !isOver;) {
      const round = ++rounds;
      // The focus is on the first tiles, and then on the first line that takes them.
      for (;;) {
        await offered.or(sheet).waitFor();
        if (await sheet.isVisible()) break;
        await page.keyboard.press("Enter");
        await page.keyboard.press("Enter");
      }
      isOver = (await count("body[data-state=over]")) > 0;
      assert.equal(
        await page.textContent("#sheet-title"),
        isOver ? "Final score" : `Round ${round}`,
      );
      const sides = await page.evaluate(readScores);
      sides.forEach((side, index) => checkScores(side, totals[index]));
      assert.equal(
        await page.isVisible("#floor-note"),
        sides.some(({ sheet, onFloor }) => -sheet.Floor < floorCosts[onFloor]),
      );
      totals = sides.map(({ score }) => score);
      if (isOver) assert.ok(sides.some(({ sheet }) => sheet["Full rows"] >= 2));
      else {
        await page.keyboard.press("Enter");
        await sheet.waitFor({ state: "hidden" });
      }
    }
    if (totals[0] !== totals[1]) {
      const winner = totals[0] > totals[1] ? "You win" : "Offstage wins";
      assert.equal(await page.getByRole("status").textContent(), winner);
    }
  });

  await t.test("deals by one seed a round, so that a move taken back changes no deal", async () => {
    assert.equal(new Set(await page.evaluate("seeds")).size, rounds);
  });

  await t.test("starts a new game, which fits a phone", async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    await press("Play again");
    await offered.waitFor();
    assert.deepEqual([await count(".laid"), (await tiles("#supply")).length], [0, 21]);
    await page.evaluate("scrollTo(0, 0)");
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
    const { y, height } = await page.locator("#your-board").boundingBox();
    assert.ok(y + height <= 740, `your board ends at ${y + height}`);
  });

  await t.test("downloads under 3 MB, with no compression", async () => {
    const paths = [...new Set(server.requested)];
    assert.ok(
      paths.some((path) => /azul.*\.safetensors$/.test(path)),
      String(paths),
    );
    const sizeOf = async (path) => (await (await fetch(server.origin + path)).bytes()).length;
    const bytes = sum(await Promise.all(paths.map(sizeOf)));
    t.diagnostic(`${bytes} bytes in ${paths.length} files`);
    assert.ok(bytes < 3e6, `${bytes} bytes`);
  });

  assert.deepEqual(errors, []);
});
