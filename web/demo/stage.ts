// What the pages that use the render worker share: a canvas that fits its box, and an orbit camera.

import { createRenderer, type Renderer, type RendererOptions } from "offstage/render";

export interface Orbit {
  yaw: number;
  pitch: number;
  distance: number;
}

export interface Stage {
  renderer: Renderer;
  /** Puts the camera back where it began. */
  reset(): void;
}

export const find = <T extends HTMLElement>(selector: string): T =>
  document.querySelector<T>(selector)!;

export const clamp = (value: number, least: number, most: number): number =>
  Math.min(Math.max(value, least), most);

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

export function fail(error: unknown): void {
  document.body.dataset.state = "failed";
  find("#failure").textContent = `The renderer cannot run here: ${messageOf(error)}.`;
}

/** The width and the height to draw it at. */
export function pixelsOf(canvas: HTMLElement): [number, number] {
  const pixels = (side: number): number =>
    clamp(Math.round(side * Math.min(devicePixelRatio, 2)), 1, 8192);
  return [pixels(canvas.clientWidth), pixels(canvas.clientHeight)];
}

/** Calls `move` with turns in radians, and a factor for the distance. */
function listen(canvas: HTMLElement, move: (x: number, y: number, zoom: number) => void): void {
  const fingers = new Map<number, PointerEvent>();
  const apart = (a: PointerEvent, b: PointerEvent): number => Math.hypot(a.x - b.x, a.y - b.y) + 1;
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, event);
  };
  canvas.onpointerup = canvas.onpointercancel = ({ pointerId }) => fingers.delete(pointerId);
  canvas.onpointermove = (now) => {
    const before = fingers.get(now.pointerId);
    if (!before) return;
    fingers.set(now.pointerId, now);
    const other = [...fingers.values()].find((finger) => finger !== now);
    if (other) move(0, 0, apart(before, other) / apart(now, other));
    else move((now.x - before.x) / 200, (now.y - before.y) / 200, 1);
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    move(0, 0, Math.exp(event.deltaY / 1000));
  };
  const keys: Record<string, [number, number, number]> = {
    ArrowLeft: [-0.1, 0, 1],
    ArrowRight: [0.1, 0, 1],
    ArrowUp: [0, -0.1, 1],
    ArrowDown: [0, 0.1, 1],
    "+": [0, 0, 0.9],
    "-": [0, 0, 1 / 0.9],
  };
  canvas.onkeydown = (event) => {
    const step = keys[event.key];
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move(...step);
  };
}

/** Keeps the array `view` as one row: the canvas's aspect, then yaw, pitch and distance. */
export async function openStage(home: Orbit, options: RendererOptions): Promise<Stage> {
  const canvas = find<HTMLCanvasElement>("#view");
  const renderer = await createRenderer(canvas, options);
  renderer.on("error", fail);
  const view = await renderer.createRows({ name: "view", rows: 1, stride: 16, format: "f32" });

  let orbit = home;
  const look = (from: Orbit): void => {
    orbit = from;
    view
      .write()
      .set([canvas.clientWidth / canvas.clientHeight, from.yaw, from.pitch, from.distance]);
    renderer.publish();
  };
  listen(canvas, (x, y, zoom) =>
    look({
      yaw: orbit.yaw - x,
      pitch: clamp(orbit.pitch + y, -1.2, 1.2),
      distance: clamp(orbit.distance * zoom, home.distance / 5, home.distance * 2.75),
    }),
  );

  // Each resize is of the size by then, so a long drag leaves no backlog of real ones.
  const fit = (): Promise<void> => {
    look(orbit);
    return renderer.resize(...pixelsOf(canvas));
  };
  let fitted = fit();
  await fitted;
  new ResizeObserver(() => (fitted = fitted.then(fit).catch(fail))).observe(canvas);
  return { renderer, reset: () => look(home) };
}
