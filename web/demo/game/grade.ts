// The coach's grade for a move.

import type { Rating } from "offstage/search";

/** How the coach speaks of one game's moves. */
export interface Wording {
  /** Shortens the worker's words for a move, such as "played column 4" to "column 4". */
  moveName(text: string): string;
  /** What a better move does, when both it and yours are sure to win, or sure to lose. */
  betterWin: string;
  betterLoss: string;
}

export function gradeOf(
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
  const remark = `${best} is better by ${(-rating.delta).toFixed(2)}`;
  return [rating.delta >= -slip ? "slip" : "blunder", remark];
}
