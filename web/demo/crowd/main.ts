// The figures beside the picture, and the button.

import type { Profile, Renderer } from "offstage/render";

import { clamp, fail, find, openStage } from "../stage.js";
import { Lane } from "./lane.js";
import { countSeen, showCrowd } from "./scene.js";

const asked = Number(new URLSearchParams(location.search).get("count"));
const count = clamp(Math.floor(asked) || 100_000, 1, 500_000);
const blockMs = 1000;

const timeOf = (milliseconds: number): string => `${milliseconds.toFixed(2)} ms`;

function showProfile({ passes, milliseconds: total, adapter, canvas }: Profile): void {
  find("#total").textContent = timeOf(total);
  find("#adapter").textContent = `${canvas.width} × ${canvas.height} on ${adapter}`;
  const items = passes.map(({ name, milliseconds }) => {
    const item = document.createElement("li");
    const time = document.createElement("span");
    time.textContent = timeOf(milliseconds);
    item.append(name, time);
    item.style.setProperty("--share", `${(100 * milliseconds) / (total || 1)}%`);
    return item;
  });
  find("#passes").replaceChildren(...items);
}

function watchFrames(renderer: Renderer): void {
  const worker = new Lane(find("#worker-frames"), find("#worker-rate"));
  const page = new Lane(find("#page-frames"), find("#page-rate"));
  let blocked: [number, number] = [0, 0];
  let frames = renderer.signals().frameCount;
  let looked = performance.now();

  /** The worker's count is in shared memory, so even a thread that never yields can see it. */
  function look(): number {
    const now = performance.now();
    const news = renderer.signals().frameCount - frames;
    for (let each = 1; each <= news; ++each) worker.add(looked + ((now - looked) * each) / news);
    frames += news;
    return (looked = now);
  }

  requestAnimationFrame(function paint() {
    const now = look();
    page.add(now);
    for (const lane of [worker, page]) lane.paint(now, blocked);
    requestAnimationFrame(paint);
  });

  const button = find<HTMLButtonElement>("#block");
  button.disabled = false;
  button.onclick = () => {
    const begun = look();
    const before = frames;
    while (look() < begun + blockMs);
    blocked = [begun, looked];
    const drawn = `${frames - before} ${frames - before === 1 ? "frame" : "frames"}`;
    const seconds = ((looked - begun) / 1000).toFixed(2);
    find("#verdict").textContent =
      `The page stood still for ${seconds} s. The worker drew ${drawn} meanwhile.`;
    find("#verdict").classList.add("measured");
  };
}

async function start(): Promise<void> {
  const { renderer } = await openStage({ yaw: 0, pitch: 0.17, distance: 58 }, {});
  await showCrowd(renderer, count);
  find("#count").textContent = count.toLocaleString("en");
  watchFrames(renderer);
  renderer.on("profile", showProfile);
  if (!(await renderer.setProfiler(true))) {
    find("#adapter").textContent = "This device has no timestamps.";
  }
  document.body.dataset.state = "running";

  for (;;) {
    // A read fails while a lost device is being replaced.
    const seen = await countSeen(renderer).catch(() => undefined);
    find("#seen").textContent = seen?.toLocaleString("en") ?? "–";
    await new Promise((resume) => setTimeout(resume, 500));
  }
}

start().catch(fail);
