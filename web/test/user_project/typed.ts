// Compiled, and never run. The test puts the types of tasks.js and desk.js beside it.

import { createPool, createService, type Job, JobError, transfer } from "offstage";
import { createRenderer } from "offstage/render";
import { SearchClient } from "offstage/search";
import universe, { type Tasks } from "offstage/universe";

import desk from "./desk.js";
import tasks from "./tasks.js";

declare const surface: Tasks["universe.generateHeightfield"]["request"]["surface"];
const request = { region: { face: 4, level: 2, i: 1, j: 2 } };

const planet = await createPool(universe, { workers: 2 });
const elevationMap = planet.share({ width: 2, height: 1, samples: new Uint16Array(2) });
const tile = await planet.run(
  "universe.generateHeightfield",
  { surface: { ...surface, elevationMap }, request },
  { signal: AbortSignal.timeout(9), priority: 1, onProgress: (done, total) => done / total },
);
export const heights: Float32Array = tile.elevations;
export const image = new ImageData(new Uint8ClampedArray(tile.cover.buffer), 1);

// @ts-expect-error: a misspelt task
planet.run("universe.generateHeightField", { surface, request });
// @ts-expect-error: a field of the wrong type
planet.run("universe.generateHeightfield", { surface, request: { ...request, resolution: "5" } });
// @ts-expect-error: a missing field
planet.run("universe.generateHeightfield", { surface });
// @ts-expect-error: a response is typed too
export const doubles: Float64Array = tile.elevations;

const pool = await createPool(tasks);
const tree = { label: "root", children: [{ label: "leaf", children: [] }] };
const mirrored = await pool.run("web.mirror", {
  tree,
  bytes: image,
  big: 1,
  either: [2, "text"],
  world: pool.share([pool.share(heights), heights]),
});
pool.run("web.mirror", { bytes: transfer(image), floats: [transfer(heights)] });
/** As Vue types what its state holds: with no private member. */
declare function reactive<T>(value: T): { [Key in keyof T]: T[Key] };
pool.run("web.mirror", { world: reactive(pool.share([heights])) });
export const label: string | undefined = mirrored.tree?.children[0].children[0].label;
export const big: bigint | null = mirrored.big;
export const ticket: Job<number> = pool.run("test.ticket", {});
ticket.catch((error: unknown) => error instanceof JobError && error.code === "canceled");

// @ts-expect-error: the wrong typed array
pool.run("test.scale", { factor: 2, values: new Float64Array(1) });
// @ts-expect-error: the same, in a shared value
pool.run("test.sumShared", { tables: [pool.share(heights)] });
// @ts-expect-error: the same, for bytes
pool.run("web.mirror", { bytes: heights });
// @ts-expect-error: a wrong type inside a recursive one
pool.run("web.mirror", { tree: { label: "root", children: [{ label: 1, children: [] }] } });
// @ts-expect-error: a value of another alternative
pool.run("web.mirror", { either: [1, "text"] });

const service = await createService(desk);
export const total: number = await service.run("desk.add", { amount: 1 });
export const stop: () => void = service.on(
  "desk.changed",
  ({ history }) => history satisfies Int32Array,
);

// @ts-expect-error: a misspelt event
service.on("desk.change", () => {});
// @ts-expect-error: a field of another event
service.on("desk.ticked", (event) => event.history);
// @ts-expect-error: a service takes its requests in order
service.run("desk.add", { amount: 1 }, { priority: 1 });
// @ts-expect-error: a service is not a pool
createPool(desk);

const opponent = new SearchClient<{ grid: string[] }>();
const { setup } = await opponent.request("position", {});
const { search } = await opponent.request("search", { setup, budgetS: 1 });
export const outlook: number = search.forced ? 0 : search.value;
// @ts-expect-error: a rating needs its move
await opponent.request("rate", { setup });

const renderer = await createRenderer(document.createElement("canvas"));
const ids = await renderer.createRows({ name: "ids", rows: 1, stride: 16, format: "u32" });
export const lanes: Uint32Array = ids.write();
renderer.on("profile", ({ milliseconds }) => milliseconds satisfies number);
await renderer.show({ id: "g", passes: [{ id: "p", type: "mipmap", source: "picture" }] });
// @ts-expect-error: a compute pass has no attachments
await renderer.show({ id: "g", passes: [{ id: "p", type: "compute", pipeline: "p", color: [] }] });
// @ts-expect-error: what is read is not marked, so it must not be written
ids.read()[0] = 1;
