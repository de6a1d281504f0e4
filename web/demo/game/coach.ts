// The coach's hints and grades, on the page.

import type { Rating } from "offstage/search";

import { add, find } from "../dom.js";
import { gradeOf, type Wording } from "./grade.js";

/** An expected result, from −1 to 1. */
export function hintText(q: number): string {
  if (Math.abs(q) === 1) return q > 0 ? "win" : "loss";
  const size = Math.abs(q).toFixed(2);
  return Number(size) === 0 ? size : (q > 0 ? "+" : "−") + size;
}

/** Lists the moves that have a rating, the latest first. */
export function showGrades(
  turns: { position: { text?: string }; rating?: Rating; wasHinted?: boolean }[],
  wording: Wording,
): void {
  const list = find("#grades");
  list.replaceChildren();
  for (const { position, rating, wasHinted = false } of turns.toReversed()) {
    if (!position.text || !rating) continue;
    const [grade, remark] = gradeOf(rating, wasHinted, wording);
    const name = wording.moveName(position.text);
    const item = add(list, "li");
    add(item, "span", "", name.charAt(0).toUpperCase() + name.slice(1));
    add(item, "b", grade, grade);
    add(item, "small", "", remark);
  }
}
