// Explains a round's end. The worker makes the last move, scores and deals in one step, and gives
// only the new totals, so the steps between are worked out here. They never affect the game.

import { centre, countsAt, floor, type Move, type Setup } from "./setup.js";

export const floorCosts = [1, 1, 2, 2, 2, 3, 3];

export interface RoundScore {
  before: number;
  /** The points for each new tile, by its cell of the wall. */
  tiles: Map<number, number>;
  wall: number;
  floor: number;
  /** Whether the floor cost less than it shows, since the score reached 0. */
  isFloorCapped: boolean;
  /** These three are the bonuses, which are 0 until the game is over. */
  rows: number;
  columns: number;
  colours: number;
  after: number;
}

const five = [0, 1, 2, 3, 4];
const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

export const floorCostOf = (setup: Setup, seat: number): number =>
  sum(floorCosts.slice(0, sum(setup.floor[seat]!) + Number(setup.floor_marker[seat])));

/** The position once the round's last tiles are on the mover's board, before any scoring. */
export function placeLastTiles(before: Setup, { source, colour, row }: Move): Setup {
  const setup = structuredClone(before);
  const seat = setup.current_player;
  const taken = countsAt(before, source)[colour]!;
  const inRow = row === floor ? 0 : Math.min(taken, row + 1 - setup.pl_count[seat]![row]!);
  countsAt(setup, source).fill(0);
  if (inRow > 0) {
    setup.pl_color[seat]![row] = colour;
    setup.pl_count[seat]![row]! += inRow;
  }
  setup.floor[seat]![colour]! += taken - inRow;
  if (source === centre && setup.marker_in_center) {
    setup.marker_in_center = false;
    setup.floor_marker[seat] = true;
  }
  return setup;
}

function pointsFor(wall: number[], cell: number): number {
  const [row, column] = [Math.floor(cell / 5), cell % 5];
  const runThrough = (line: number[], at: number): number =>
    [...line, 0].indexOf(0, at) - line.lastIndexOf(0, at) - 1;
  const across = runThrough(wall.slice(5 * row, 5 * row + 5), column);
  const columnCells = wall.filter((_, other) => other % 5 === column);
  const down = runThrough(columnCells, row);
  return across > 1 && down > 1 ? across + down : Math.max(across, down);
}

export function scoreRound(from: Setup, to: Setup, seat: number, isOver: boolean): RoundScore {
  const wall = [...from.walls[seat]!];
  const tiles = new Map<number, number>();
  // From the top down, since a tile counts only those that were laid before it.
  to.walls[seat]!.forEach((isLaid, cell) => {
    if (!isLaid || wall[cell]) return;
    wall[cell] = 1;
    tiles.set(cell, pointsFor(wall, cell));
  });
  const complete = (cellOf: (set: number, k: number) => number): number =>
    isOver ? five.filter((set) => five.every((k) => wall[cellOf(set, k)])).length : 0;
  const gains = {
    wall: sum([...tiles.values()]),
    rows: 2 * complete((row, column) => 5 * row + column),
    columns: 7 * complete((column, row) => 5 * row + column),
    colours: 10 * complete((colour, row) => 5 * row + ((colour + row) % 5)),
  };
  const [before, after] = [from.scores[seat]!, to.scores[seat]!];
  const lost = before + gains.wall + gains.rows + gains.columns + gains.colours - after;
  const isFloorCapped = lost < floorCostOf(from, seat);
  return { before, tiles, ...gains, floor: -lost, isFloorCapped, after };
}
