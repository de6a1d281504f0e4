import assert from "node:assert/strict";
import { test } from "node:test";

import { gradeOf } from "../demo/game/grade.ts";

test("the coach does not call its own hint a slip, unless it is a blunder", () => {
  const grades = (wasHinted) =>
    [0, -0.03, -0.2].map((delta) => gradeOf({ delta }, wasHinted, { moveName: String })[0]);
  assert.deepEqual(grades(false), ["best", "slip", "blunder"]);
  assert.deepEqual(grades(true), ["best", "best", "blunder"]);
});
