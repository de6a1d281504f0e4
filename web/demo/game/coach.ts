// The coach's hints and grades, in words.

import type { Rating } from "offstage/search";

import { add, find } from "../dom.js";

/** How the coach speaks of one game's moves. */
export interface Wording {
  /** Shortens the worker's words for a move, such as "played column 4" to "column 4". */
  moveName(text: string): string;
  /** What a better move does, when both it and yours are sure to win, or sure to lose. */
  betterWin: string;
  betterLoss: string;
}

/** An expected result, from −1 to 1. */
export function hintText(q: number): string {
  if (Math.abs(q) === 1) return q > 0 ? "win" : "loss";
  const size = Math.abs(q).toFixed(2);
  return Number(size) === 0 ? size : (q > 0 ? "+" : "−") + size;
}

function gradeOf(
  rating: Rating,
  wasHinted: boolean,
  wording: Wording,
): [grade: string, remark: string] {
  if (rating.unrated) return ["unrated", rating.reason];
  if (rating.forced) return ["forced", "the only move"];
  const best = wording.moveName(rating.best_text);
  if (rating.outdone)
    return ["slip", `${best} ${rating.your_q > 0 ? wording.betterWin : wording.betterLoss}`];
  const slip = 0.05;
  // The grade comes from a second search, in which close moves may change places.
  if (rating.delta >= (wasHinted ? -slip : -0.005)) return ["best", ""];
  const remark = `${(-rating.delta).toFixed(2)} behind ${best}`;
  return [rating.delta >= -slip ? "slip" : "blunder", remark];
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
