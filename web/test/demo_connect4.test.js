import assert from "node:assert/strict";
import { test } from "node:test";

import { openPage } from "./support/browser.js";
import { needsChromium } from "./support/chromium.js";
import { root } from "./support/server.js";

const site = { folder: `${root}build/web/demo`, base: "/sub/", path: "/sub/connect4/" };

const reach = (page, ...states) =>
  page.waitForSelector(states.map((state) => `body[data-state=${state}]`).join(), {
    timeout: 120_000,
  });

test("the Connect Four demo", needsChromium, async (t) => {
  const { page, errors, server } = await openPage(t, site);
  const count = (selector) => page.locator(selector).count();
  const stones = async () => [await count("#board .you"), await count("#board .rival")];
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const thinkFor = (seconds) =>
    page.$eval("[name=think]:checked", (radio, value) => (radio.value = value), seconds);

  await t.test("gives a hint for each column", async () => {
    await page.waitForSelector("#hints .best");
    const hints = await page.locator("#hints span").allTextContents();
    assert.equal(hints.filter((text) => /^[+−]?[01]\.\d\d$/.test(text)).length, 7, String(hints));
  });

  await t.test("keeps its clock ticking while it thinks, and takes no move then", async () => {
    await thinkFor("3600");
    await press("Column 4: empty");
    await page.waitForFunction(() => /\d/.test(document.querySelector("#sims").textContent));
    for (const figure of ["#rival-time", "#sims", "#rival-time"]) {
      await page.waitForFunction(
        ([figure, before]) => document.querySelector(figure).textContent !== before,
        [figure, await page.textContent(figure)],
      );
    }
    await page.keyboard.press("1");
    assert.deepEqual(await stones(), [1, 0]);
    assert.match(await page.textContent("#grades"), /^Column 4(best|slip|blunder)/);
  });

  await t.test("takes a move back in mid-search", async () => {
    await press("Take back");
    await reach(page, "you");
    assert.deepEqual([...(await stones()), await count("#grades li")], [0, 0, 0]);
    await page.locator("#rival-time", { hasText: "0:00.0" }).waitFor();
  });

  await t.test("ends a search when it is given less time", async () => {
    await press("Column 4: empty");
    await page.locator("#grades li").waitFor();
    await page.getByRole("radio", { name: "0.1 s" }).check({ force: true });
    await page.locator("#board .rival").waitFor();
    assert.deepEqual(await stones(), [1, 1]);
    await press("Take back");
    await page.locator("#board .you").waitFor({ state: "detached" });
  });

  await t.test("shows its clock, its board and every link at once on a phone", async () => {
    const size = page.viewportSize();
    await page.setViewportSize({ width: 320, height: 640 });
    await page.evaluate("scrollTo(0, 0)");
    for (const part of await page.locator(".clock, #board, nav a").all()) {
      const { x, y, width, height } = await part.boundingBox();
      assert.ok(x + width <= 320 && y + height <= 640, await part.textContent());
    }
    await page.setViewportSize(size);
  });

  await t.test("beats a careless player, whom the coach tells of a blunder", async () => {
    await thinkFor("0.1");
    // A net that knows the second player to be lost would call no move a blunder.
    await page.getByRole("checkbox", { name: "Net" }).uncheck({ force: true });
    await press("New game, it starts");
    for (let moves = 1; ; ++moves) {
      await page
        .locator("#board .rival")
        .nth(moves - 1)
        .waitFor();
      await reach(page, "you", "over");
      assert.deepEqual(await stones(), [moves - 1, moves]);
      if (await count("body[data-state=over]")) break;
      await page.locator("#board [aria-disabled=false]").first().click();
    }
    assert.equal(await page.getByRole("status").textContent(), "Offstage wins");
    assert.ok((await count("#board .rival.four")) >= 4 && (await count("#board .you.four")) === 0);
    assert.ok((await count("#grades .blunder")) > 0);
  });

  await t.test("thinks briefly at a level, with the net or without", async () => {
    await thinkFor("3600");
    await page.getByRole("radio", { name: "1", exact: true }).check({ force: true });
    for (const hasNet of [false, true]) {
      await page.getByRole("checkbox", { name: "Net" }).setChecked(hasNet, { force: true });
      await press("New game");
      await page.locator("#board .rival").first().waitFor({ state: "detached" });
      await reach(page, "you");
      assert.deepEqual(await page.locator(".effort dd").allTextContents(), ["–", "–", "–"]);
      await press("Column 4: empty");
      await page.locator("#board .rival").waitFor();
      assert.ok(Number(await page.textContent("#sims")) < 50);
    }
    const nets = server.requested.filter((path) => path.endsWith(".safetensors"));
    assert.ok(nets.length > 0 && nets.every((path) => path.includes("connect4")), String(nets));
  });

  await t.test("links to the site's other pages, and they link back", async () => {
    for (const [name, path] of [
      ["Map", "/sub/map/"],
      ["Offstage", "/sub/"],
      ["Connect Four", site.path],
    ]) {
      await page.getByRole("navigation").getByRole("link", { name }).click();
      await page.locator("nav [aria-current]", { hasText: name }).waitFor();
      assert.equal(new URL(page.url()).pathname, path);
    }
  });

  assert.deepEqual(errors, []);
});

test("the Connect Four demo says so when there is no Worker", needsChromium, async (t) => {
  const { page, errors } = await openPage(t, { ...site, before: "delete self.Worker" });
  await reach(page, "failed");
  assert.match(await page.getByRole("alert").innerText(), /Worker is not defined/);
  assert.deepEqual(errors, []);
});
