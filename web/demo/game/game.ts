// What a board game's page gives to `startPage`.

import type { Analysis, Position, Rating } from "offstage/search";

import type { Times } from "./clock.js";
import type { Wording } from "./grade.js";

export interface Turn<Setup> {
  position: Position<Setup>;
  /** The move that led to it, and the position in which that was made. */
  move?: { action: number; from: Position<Setup> };
  /** The coach's grade for that move, if it was yours. */
  rating?: Rating;
  /** That move was the coach's own hint. */
  wasHinted?: boolean;
  /** That move ended a round, and play waits while you read its scores. */
  isBetweenRounds?: boolean;
  /** On the clock as it began. */
  times: Times;
}

export interface Game<Setup> {
  /** As the worker knows it. */
  name: string;
  wording: Wording;
  /** Draws a turn for the player in seat `you`. It clears the hints, and withdraws any `choose`. */
  show(turn: Turn<Setup>, you: number): void;
  showHints(analysis: Analysis): void;
  /** Waits for you to pick one of these moves. */
  choose(legal: number[]): Promise<number>;
  /** Offstage holds its move back until this resolves, so that you can follow both moves. */
  animationsFinished?(): Promise<unknown>;
  /** For a game that is scored in rounds. */
  rounds?: {
    numberOf(setup: Setup): number;
    /** Waits for you to ask for the next round. */
    next(): Promise<void>;
  };
}
