// The worker that examples/search builds for a game of its own.

import assert from "node:assert/strict";
import { test } from "node:test";

import { startInPage } from "./search/support.js";
import { openPage } from "./support/browser.js";
import { needsChromium } from "./support/chromium.js";

test("the example's worker plays Hearts for three", needsChromium, async (t) => {
  const { page, errors } = await openPage(t);
  await t.test("and its search beats two players who take their first card", async (t) => {
    const worker = await startInPage(t, page, "/build/web/site/hearts.js");
    assert.match((await worker.ask({ type: "init", game: "azul" })).message, /hearts/);
    assert.equal((await worker.ask({ type: "init" })).backend, "builtin");
    const deals = 12;
    let total = 0;
    for (let seed = 0; seed < deals; ++seed) {
      const seat = seed % 3;
      let position = await worker.ask({ type: "position", seed });
      for (let cards = 0; cards < 24; ++cards) {
        const { setup, legal, mover } = position;
        const search = { type: "search", setup, seed, maxSims: 500 };
        const actionId = mover === seat ? (await worker.ask(search)).action : legal[0];
        position = await worker.ask({ type: "position", setup, actionId });
      }
      assert.equal(position.outcomes.length, 3);
      total += position.outcomes[seat];
    }
    assert.ok(total / deals > 0.25, `its mean outcome is ${total / deals}`);
  });
  assert.deepEqual(errors, []);
});
