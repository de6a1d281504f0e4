import { createPool } from "offstage";

import tasks from "../generated/tasks.js";

const canvas = document.querySelector("canvas")!;
const output = document.querySelector("output")!;
const context = canvas.getContext("2d")!;
const pool = await createPool(tasks);

const side = 64;
const view = { left: -2.7, top: -1.2, step: 4 / canvas.width };
let drawing = new AbortController();

async function drawTile(x: number, y: number, signal: AbortSignal): Promise<void> {
  const { left, top, step } = view;
  const request = { left: left + x * step, top: top + y * step, step, side };
  // The middle comes first.
  const priority = -Math.round(Math.hypot(x - canvas.width / 2, y - canvas.height / 2));
  const pixels = await pool.run("fractal.paint", request, { priority, signal });
  context.putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), side), x, y);
}

async function draw(): Promise<void> {
  drawing.abort(); // Cancels what is left of the last view.
  const { signal } = (drawing = new AbortController());
  const tiles: Promise<void>[] = [];
  for (let y = 0; y < canvas.height; y += side) {
    for (let x = 0; x < canvas.width; x += side) tiles.push(drawTile(x, y, signal));
  }
  try {
    await Promise.all(tiles);
    output.value = pool.overlayLine();
  } catch (error) {
    if (!signal.aborted) output.value = String(error);
  }
}

canvas.onclick = ({ offsetX, offsetY }) => {
  const scale = canvas.width / canvas.clientWidth;
  view.step /= 2;
  view.left += offsetX * scale * view.step;
  view.top += offsetY * scale * view.step;
  void draw();
};
void draw();
