// The map, and the jobs that fill it.

import type { Job } from "offstage";

import type { Painters } from "./pools.js";

/** These faces of the cube lie side by side, the same way up. */
const faces = [4, 0];
const level = 2;
const rows = 2 ** level;
const columns = faces.length * rows;
/** In pixels, as the task paints it. */
const side = 256;

/** In tiles, from the top left. */
interface Place {
  x: number;
  y: number;
}

/** Each has a canvas of its own: a browser may copy all of one when a part of it changes. */
interface Tile extends Place {
  pen: CanvasRenderingContext2D;
}

const centre: Place = { x: columns / 2, y: rows / 2 };

export class TileMap {
  readonly #tiles: Tile[];
  readonly #open = new Map<Job<unknown>, Place>();
  #focus = centre;

  constructor(grid: HTMLElement) {
    grid.style.gridTemplate = `repeat(${rows}, minmax(0, 1fr)) / repeat(${columns}, minmax(0, 1fr))`;
    this.#tiles = Array.from({ length: rows * columns }, (_, at) => {
      const [x, y] = [at % columns, Math.floor(at / columns)];
      const canvas = grid.appendChild(document.createElement("canvas"));
      canvas.width = canvas.height = side;
      canvas.addEventListener("pointerenter", () => this.#focusOn({ x: x + 0.5, y: y + 0.5 }));
      return { x, y, pen: canvas.getContext("2d")! };
    });
    grid.addEventListener("pointerleave", () => this.#focusOn(centre));
  }

  /** Clears the map, and resolves once it is full. It rejects as the first job to fail does. */
  async fill(pool: Painters, world: string, signal: AbortSignal): Promise<void> {
    for (const { pen } of this.#tiles) pen.reset();
    // An idle worker takes the first job at once, whatever comes after it.
    const nearestFirst = this.#tiles.toSorted((a, b) => this.#priorityOf(b) - this.#priorityOf(a));
    await Promise.all(nearestFirst.map((tile) => this.#paint(tile, pool, world, signal)));
  }

  async #paint(tile: Tile, pool: Painters, world: string, signal: AbortSignal): Promise<void> {
    const face = faces[Math.floor(tile.x / rows)]!;
    const region = { face, level, i: tile.x % rows, j: rows - 1 - tile.y };
    const priority = this.#priorityOf(tile);
    const job = pool.run("demo.paintTile", { world, region }, { signal, priority });
    this.#open.set(job, tile);
    const pixels = await job.finally(() => this.#open.delete(job));
    tile.pen.putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), side), 0, 0);
  }

  #focusOn(place: Place): void {
    this.#focus = place;
    for (const [job, tile] of this.#open) job.reprioritize(this.#priorityOf(tile));
  }

  #priorityOf({ x, y }: Place): number {
    return -Math.round(100 * Math.hypot(x + 0.5 - this.#focus.x, y + 0.5 - this.#focus.y));
  }
}
