// The frame loop, and the figures beside the picture.

import { createRenderer, type Renderer } from "offstage/render";

import workerUrl from "../../dist/universe.worker.js?worker&url";
import createModule, { type Status } from "../generated/flight.js";
import { fail, find, pixelsOf } from "../stage.js";
import { listenToPilot } from "./controls.js";
import { Link } from "./link.js";

const query = new URLSearchParams(location.search);
const reportMs = 250;

/** `frameMs` is wall time, so it includes any wait. */
function report(status: Status, frameMs: number[], holes: number): void {
  const { altitude } = status;
  const figures = {
    world: status.booted ? status.world : "Building the pipelines…",
    altitude: altitude < 1e4 ? `${altitude.toFixed(0)} m` : `${(altitude / 1e3).toFixed(0)} km`,
    frame: `${Math.max(...frameMs).toFixed(1)} ms`,
    drawn: status.drawn,
    pending: status.pending,
    level: status.level,
    holes,
    producer: status.producer,
    workers: status.workers,
  };
  for (const [id, text] of Object.entries(figures)) find(`#${id}`).textContent = String(text);
  find<HTMLButtonElement>("#next").disabled = !status.booted;
  document.body.dataset.state = status.settled ? "settled" : status.booted ? "running" : "starting";
}

/** A software adapter's frame takes every core, and holds up the page's own frames too. */
async function drawSparingly(renderer: Renderer): Promise<void> {
  await renderer.pause();
  for (let wasSettled = false; ;) {
    const began = performance.now();
    const isSettled = document.body.dataset.state === "settled";
    if (!isSettled || !wasSettled) await renderer.drawFrame();
    wasSettled = isSettled;
    await new Promise((resume) => setTimeout(resume, 100 + 2 * (performance.now() - began)));
  }
}

async function start(): Promise<void> {
  const canvas = find<HTMLCanvasElement>("#view");
  const [renderer, { Flight }] = await Promise.all([
    createRenderer(canvas, { arenaBytes: 4 << 20, onDemand: true }),
    createModule(),
  ]);
  renderer.on("error", fail);
  if (renderer.software) drawSparingly(renderer).catch(fail);
  const link = new Link(renderer, (ticket, fault): void => flight.settle(ticket, fault));
  const flight = new Flight(link, {
    workerUrl,
    seed: query.get("seed") ?? "offstage",
    producer: query.get("producer") ?? "auto",
    multisample: !renderer.software,
  });
  find("#next").onclick = () => flight.nextWorld();
  canvas.addEventListener("keydown", ({ code, repeat }) => {
    if (code === "KeyN" && !repeat) flight.nextWorld();
  });
  const takeControls = listenToPilot(canvas);

  let size = pixelsOf(canvas);
  let fitted = renderer.resize(...size);
  const fit = (): Promise<void> => renderer.resize(...(size = pixelsOf(canvas)));
  new ResizeObserver(() => (fitted = fitted.then(fit).catch(fail))).observe(canvas);

  const frameMs: number[] = [];
  for (let last = performance.now(), reported = 0, holes = 0; ;) {
    const now = await new Promise<number>(requestAnimationFrame);
    const began = performance.now();
    flight.frame(now - last, ...size, takeControls((now - last) / 1000));
    const reports = now >= reported + reportMs;
    if (reports) holes += flight.countHoles();
    frameMs.push(performance.now() - began);
    last = now;
    if (!reports) continue;
    reported = now;
    const status = flight.status();
    if (status.fault) throw new Error(status.fault);
    report(status, frameMs.splice(0), holes);
  }
}

start().catch(fail);
