// Takes files from the user, one at a time.

import type { Document } from "@gltf-transform/core";
import { RenderError } from "offstage/render";

import { fail, find, messageOf, openStage } from "../stage.js";
import { Exhibit } from "./exhibit.js";
import { modelOf, readGlb } from "./model.js";
import { makeSample } from "./sample.js";

const arenaMiB = 256;
const opening = openStage(
  { yaw: 0.45, pitch: 0.3, distance: 3.2 },
  { arenaBytes: arenaMiB << 20, onDemand: true },
);

let onView: Exhibit | undefined;
let turn = Promise.resolve();

function reasonOf(error: unknown): string {
  const isFull = error instanceof RenderError && error.code === "ARENA_OOM";
  return isFull ? `its geometry does not fit in ${arenaMiB} MiB` : messageOf(error);
}

async function show(name: string, read: () => Promise<Document>): Promise<void> {
  const { renderer, reset } = await opening;
  document.body.dataset.state = "loading";
  let spare: Exhibit | undefined = new Exhibit(renderer);
  try {
    const figures = await spare.show(modelOf(await read()));
    [onView, spare] = [spare, onView];
    reset();
    find("#name").textContent = name;
    find("#failure").textContent = "";
    for (const [id, count] of Object.entries(figures)) {
      find(`#${id}`).textContent = count.toLocaleString("en");
    }
  } catch (error) {
    find("#failure").textContent = `${name} cannot be shown: ${reasonOf(error)}.`;
  }
  await spare?.remove();
  document.body.dataset.state = "running";
}

function enqueue(name: string, read: () => Promise<Document>): void {
  turn = turn.then(() => show(name, read)).catch(fail);
}

function open(files: FileList | null | undefined): void {
  const file = files?.[0];
  if (file) enqueue(file.name, () => readGlb(file));
}

const picker = find<HTMLInputElement>("#file");
picker.onchange = () => {
  open(picker.files);
  picker.value = ""; // So that the same file can be picked again, after an edit.
};
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  open(event.dataTransfer?.files);
};
find("#reset").onclick = () => opening.then(({ reset }) => reset(), fail);

enqueue("A sample knot", makeSample);
