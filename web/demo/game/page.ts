// A board game against the search worker: its turns, and the controls of controls.html.

import { type Effort, type Position, SearchClient } from "offstage/search";

import { Clock, type Side } from "./clock.js";
import { showGrades } from "./coach.js";
import { find } from "../dom.js";
import type { Game, Turn } from "./game.js";

const chosen = (name: string): number =>
  Number(find<HTMLInputElement>(`[name=${name}]:checked`).value);
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** The worker keeps its tree, so each analysis goes on from the one before. */
const hintBudgetsS = [0.1, 0.2, 0.5, 1, 2, 4];
const gradeBudgetS = 0.2;

const clock = new Clock(find("#hand"), { you: find("#your-time"), rival: find("#rival-time") });

/** Only the game itself looks inside a setup. */
let game: Game<unknown>;
let client: SearchClient | undefined;
/** The model that the client's last `init` named. */
let loaded: string | undefined;
let playing = new AbortController();
let turns: Turn<unknown>[] = [];
let you = 0;
/** With the round, it fixes each deal, so that taking a move back gives no new one. */
let gameSeed = 0;
let isThinking = false;
/** Counts changes of the level and the thinking time. */
let settingsVersion = 0;

function showState(state: Side | "starting" | "scoring" | "over" | "failed", text: string): void {
  document.body.dataset.state = state;
  find("#status").textContent = text;
  clock.run(state === "you" || state === "rival" ? state : undefined);
}

function showEffort({ sims, elapsedS, kept }: Effort): void {
  find("#sims").textContent = compact.format(sims);
  find("#rate").textContent = elapsedS > 0 && !kept ? compact.format(sims / elapsedS) : "–";
  find("#worst-frame").textContent = `${clock.worstFrameMs.toFixed(0)} ms`;
}

/** The latest turn before this one in which you were to move, or -1. */
const yourLastTurn = (): number =>
  turns.slice(0, -1).findLastIndex(({ position }) => position.mover === you);

function showTurn(turn: Turn<unknown>): void {
  const { mover, outcomes } = turn.position;
  game.show(turn, you);
  find<HTMLButtonElement>("#undo").disabled = yourLastTurn() < 0;
  showGrades(turns, game.wording);
  if (outcomes) showState("over", ["Offstage wins", "A draw", "You win"][outcomes[you]! + 1]!);
  else if (turn.isBetweenRounds) showState("scoring", "The round is over");
  else if (mover === you) showState("you", "Your move");
  else showState("rival", "Offstage is thinking");
}

/** Plays on from the last turn, until the game ends or `signal` aborts. */
async function play(worker: SearchClient, signal: AbortSignal): Promise<void> {
  async function unlessAborted<T>(promise: T): Promise<Awaited<T>> {
    const value = await promise;
    signal.throwIfAborted();
    return value;
  }
  const ask: typeof worker.request = (...request) => unlessAborted(worker.request(...request));

  async function move(from: Position<unknown>, action: number): Promise<Turn<unknown>> {
    const round = game.rounds?.numberOf(from.setup);
    const seed = gameSeed + (round ?? 0);
    const position = await ask("position", { setup: from.setup, actionId: action, seed });
    const isBetweenRounds = game.rounds?.numberOf(position.setup) !== round;
    const turn = { position, move: { action, from }, isBetweenRounds, times: clock.times() };
    turns.push(turn);
    showTurn(turn);
    return turn;
  }

  async function yourMove(position: Position<unknown>): Promise<void> {
    const { setup, legal } = position;
    let hasChosen = false;
    let hint: number | null | undefined;
    const choice = game.choose(legal).finally(() => {
      hasChosen = true;
      worker.interrupt();
    });
    for (const budgetS of hintBudgetsS) {
      const { analysis } = await ask("analyze", { setup, budgetS });
      if (hasChosen) break;
      game.showHints(analysis);
      hint = analysis.best_action;
    }
    const actionId = await unlessAborted(choice);
    const turn = await move(position, actionId);
    turn.wasHinted = actionId === hint;
    turn.rating = (await ask("rate", { setup, actionId, budgetS: gradeBudgetS })).coach;
    showGrades(turns, game.wording);
  }

  /** A change of its settings cuts a search short. It then goes on for what is left of the new time. */
  async function think(setup: unknown, began: number): Promise<number> {
    const settings = settingsVersion;
    const budgetS = Math.max(chosen("think") - (performance.now() - began) / 1000, 0.01);
    isThinking = true;
    const { action, search } = await ask(
      "search",
      { setup, budgetS, level: chosen("level") },
      (interim) => {
        if (interim.type === "progress" && !signal.aborted) showEffort(interim);
      },
    );
    isThinking = false;
    if (!search.forced) showEffort(search);
    return settings === settingsVersion ? action : think(setup, began);
  }

  async function itsMove(position: Position<unknown>): Promise<void> {
    const action = await think(position.setup, performance.now());
    await unlessAborted(game.animationsFinished?.());
    await move(position, action);
  }

  async function nextRound(turn: Turn<unknown>): Promise<void> {
    await unlessAborted(game.rounds?.next());
    turn.isBetweenRounds = false;
    showTurn(turn);
  }

  const modelUrl = find<HTMLInputElement>("#net").checked ? "shipped" : "builtin";
  if (modelUrl !== loaded) {
    loaded = undefined;
    showState("starting", "Loading…");
    await ask("init", { game: game.name, modelUrl });
    loaded = modelUrl;
  }
  if (turns.length === 0) turns.push({ position: await ask("position", {}), times: clock.times() });
  showTurn(turns.at(-1)!);
  for (let turn; !(turn = turns.at(-1)!).position.outcomes;) {
    if (turn.isBetweenRounds) await nextRound(turn);
    await (turn.position.mover === you ? yourMove : itsMove)(turn.position);
  }
}

/** Cuts short whatever the worker is doing, and goes on from these turns. */
async function resume(kept: Turn<unknown>[]): Promise<void> {
  playing.abort();
  const { signal } = (playing = new AbortController());
  turns = kept;
  isThinking = false;
  find("#failure").textContent = "";
  try {
    client ??= new SearchClient();
    client.interrupt();
    await play(client, signal);
  } catch (error) {
    if (signal.aborted) return;
    // The next game gets a new worker.
    client?.terminate();
    client = loaded = undefined;
    find<HTMLButtonElement>("#undo").disabled = true;
    find("#failure").textContent = error instanceof Error ? error.message : String(error);
    showState("failed", "The search worker could not run");
  }
}

/** Starts a game with you in this seat. Seat 0 moves first. */
export function startGame(seat: number): void {
  you = seat;
  gameSeed = Math.floor(Math.random() * 2 ** 50);
  clock.stopAt({ you: 0, rival: 0 });
  for (const figure of document.querySelectorAll(".effort dd")) figure.textContent = "–";
  void resume([]);
}

function takeBack(): void {
  const kept = turns.slice(0, yourLastTurn() + 1);
  clock.stopAt(kept.at(-1)!.times);
  void resume(kept);
}

function showLevel(): void {
  for (const time of document.querySelectorAll<HTMLInputElement>("[name=think]")) {
    time.disabled = chosen("level") !== 0;
  }
}

/** Connects the controls, and starts the first game. A page calls it once. */
export function startPage<Setup>(pageGame: Game<Setup>): void {
  game = pageGame;
  for (const name of ["level", "think"]) {
    find(`[aria-labelledby=${name}]`).addEventListener("change", () => {
      showLevel();
      ++settingsVersion;
      if (isThinking) client?.interrupt();
    });
  }
  find("#net").addEventListener("change", () => void resume(turns));
  find("#go-first").addEventListener("click", () => startGame(0));
  find("#go-second").addEventListener("click", () => startGame(1));
  find("#undo").addEventListener("click", takeBack);
  showLevel();
  startGame(0);
}
