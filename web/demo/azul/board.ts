import { add } from "../dom.js";
import { floorCostOf, floorCosts, type RoundScore } from "./scoring.js";
import { colours, floor, repeat, type Setup, type Tile, tilesOf, wallColour } from "./setup.js";
import { addTile, fill } from "./tiles.js";

export interface Line {
  element: HTMLElement;
  /** In the order in which they fill. */
  slots: HTMLElement[];
  /** Holds the coach's value for a move to this line. */
  hint: HTMLElement;
}

/** One player's score, rows, wall and floor. */
export class Board {
  /** The five rows, and then the floor. */
  readonly lines: Line[];
  readonly #score: HTMLElement;
  readonly #wall: HTMLElement;
  readonly #cells: HTMLElement[];

  /** The lines of your own board are buttons. */
  constructor(root: HTMLElement, isYours: boolean) {
    this.#score = root.querySelector(".score")!;
    this.lines = [1, 2, 3, 4, 5, floorCosts.length].map((length, row) => {
      const element = add(root, isYours ? "button" : "div", row === floor ? "line floor" : "line");
      if (!isYours) element.role = "img";
      const hint = add(element, "span", "hint");
      hint.dataset.label = row === floor ? "floor" : String(row + 1);
      const slots = Array.from({ length }, () => add(element, "span", "slot"));
      return { element, slots, hint };
    });
    this.lines[floor]!.slots.forEach(
      (slot, index) => (slot.dataset.cost = `−${floorCosts[index]}`),
    );
    this.#wall = add(root, "div", "wall");
    this.#wall.role = "img";
    this.#cells = Array.from({ length: 25 }, (_, cell) => {
      const element = add(this.#wall, "span", "cell");
      element.style.setProperty("--row", String(Math.floor(cell / 5)));
      addTile(element, wallColour(Math.floor(cell / 5), cell % 5));
      return element;
    });
  }

  /** With `scored`, the round's new tiles are on the wall too, each with its points. */
  show(setup: Setup, seat: number, scored?: RoundScore): void {
    this.#score.textContent = String(scored?.after ?? setup.scores[seat]);
    this.lines.forEach(({ element, slots }, row) => {
      const tiles = tilesOn(setup, seat, row);
      slots.forEach((slot, index) => fill(slot, tiles.slice(index, index + 1)));
      const held = `${Math.min(tiles.length, slots.length)} of ${slots.length}`;
      element.ariaLabel =
        row === floor ? `Floor: ${held}` : `Row ${row + 1}: ${held} ${tiles[0] ?? ""}`.trim();
      element.classList.toggle("cleared", !!scored && row !== floor && tiles.length > row);
    });
    const cost = floorCostOf(setup, seat);
    this.lines[floor]!.hint.dataset.label = cost > 0 ? `floor −${cost}` : "floor";
    this.#showWall(setup.walls[seat]!, scored);
  }

  #showWall(wall: number[], scored: RoundScore | undefined): void {
    const laid: Tile[][] = colours.map(() => []);
    this.#cells.forEach((element, cell) => {
      const points = scored?.tiles.get(cell);
      const isLaid = wall[cell] === 1 || points !== undefined;
      element.classList.toggle("laid", isLaid);
      if (points === undefined) delete element.dataset.points;
      else element.dataset.points = `+${points}`;
      const row = Math.floor(cell / 5);
      if (isLaid) laid[row]!.push(wallColour(row, cell % 5));
    });
    const rows = laid.map((tiles, row) => `Row ${row + 1}: ${tiles.join(", ") || "empty"}.`);
    this.#wall.ariaLabel = `Wall. ${rows.join(" ")}`;
  }

  markLastMove(row: number | undefined): void {
    this.lines.forEach(({ element }, index) => element.classList.toggle("last", index === row));
  }
}

function tilesOn(setup: Setup, seat: number, row: number): Tile[] {
  if (row === floor) {
    return [...repeat("marker", Number(setup.floor_marker[seat])), ...tilesOf(setup.floor[seat]!)];
  }
  const colour = colours[setup.pl_color[seat]![row]!];
  return colour ? repeat(colour, setup.pl_count[seat]![row]!) : [];
}
