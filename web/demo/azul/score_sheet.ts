// The table of points at the end of a round, and of the game.

import { add, find } from "../dom.js";
import type { RoundScore } from "./scoring.js";

const signed = (points: number): string =>
  points === 0 ? "0" : (points > 0 ? "+" : "−") + Math.abs(points);

let nextRound = Promise.resolve();

/** `scores` are yours, and then Offstage's. */
export function showScoreSheet(round: number, scores: RoundScore[], isOver: boolean): void {
  const body = find("#sheet tbody");
  const addRow = (name: string, text: (score: RoundScore) => string): void => {
    const row = add(body, "tr");
    add(row, "th", "", name).setAttribute("scope", "row");
    for (const score of scores) add(row, "td", "", text(score));
  };
  body.replaceChildren();
  addRow("Before", ({ before }) => String(before));
  addRow("New wall tiles", ({ wall }) => signed(wall));
  addRow("Floor", ({ floor }) => signed(floor));
  if (isOver) {
    addRow("Full rows", ({ rows }) => signed(rows));
    addRow("Full columns", ({ columns }) => signed(columns));
    addRow("Full colours", ({ colours }) => signed(colours));
  }
  addRow("Score", ({ after }) => String(after));
  find("#sheet-title").textContent = isOver ? "Final score" : `Round ${round}`;
  find("#floor-note").hidden = !scores.some(({ isFloorCapped }) => isFloorCapped);
  find("#tie").hidden = !isOver || scores[0]?.after !== scores[1]?.after;
  find("#next-round").hidden = isOver;
  find("#play-again").hidden = !isOver;
  find("#sheet").hidden = false;
  nextRound = new Promise((resolve) => (find("#next-round").onclick = () => resolve()));
  // Enter then goes on, unless the focus is on the page's controls.
  if (!document.activeElement?.closest("header")) {
    find(isOver ? "#sheet" : "#next-round").focus({ preventScroll: true });
  }
}

export function hideScoreSheet(): void {
  find("#sheet").hidden = true;
}

/** Resolves at a press of Next round, even one that came while the coach was still grading. */
export const waitForNextRound = (): Promise<void> => nextRound;
