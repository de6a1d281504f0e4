// Runs a script, as `offstage render` does, against the worker and with no client.

import {
  addCanvas,
  assert,
  BareWorker,
  bitmapOf,
  bytesOf,
  eventually,
  shownOn,
  sleep,
} from "./support.js";

const arrayTypes = { f32: Float32Array, u32: Uint32Array, i32: Int32Array };
const quietMs = 200;

/** An object need only have the members that are expected. */
function assertMatches(actual, expected, path) {
  if (Object(expected) !== expected) return assert.strictEqual(actual, expected, path);
  if (Array.isArray(expected)) assert.lengthOf(actual, expected.length, path);
  for (const key in expected) assertMatches(actual?.[key], expected[key], `${path}.${key}`);
}

/** Each public method is an op. */
class Steps {
  #worker;
  #canvas;
  #buffer;
  #files;
  #patience;
  #arrays = new Map();
  /** The new descriptors of the arrays whose move is staged. */
  #moves = new Map();
  #labelled = new Map();

  constructor(worker, canvas, { buffer, rows }, files, patience) {
    this.#worker = worker;
    this.#canvas = canvas;
    this.#buffer = buffer;
    this.#files = files;
    this.#patience = patience;
    for (const array of rows) this.#arrays.set(array.name, array);
  }

  async request(step) {
    const fields = { ...step.fields };
    if (step.graph) fields.serialized = this.#files[step.graph];
    if (step.image) fields.image = await bitmapOf(step.image);
    const reply = this.#worker.ask(step.type, fields, fields.image ? [fields.image] : []);
    if (!step.label) return this.#check(step, await reply);
    const sent = { step, reply };
    reply.then((message) => (sent.arrival = this.#worker.heard.indexOf(message)));
    this.#labelled.set(step.label, sent);
  }

  async commit() {
    const bytes = new Uint8Array(this.#buffer);
    const names = [...this.#moves.keys()];
    for (const [name, moved] of this.#moves) {
      const old = this.#arrays.get(name);
      bytes.copyWithin(moved.offset, old.offset, old.offset + old.bytes);
      this.#arrays.set(name, moved);
    }
    this.#moves.clear();
    await this.request({ type: "commit-rows", fields: { names } });
  }

  async pending({ labels }) {
    await sleep(quietMs);
    for (const label of labels) assert.notProperty(this.#labelled.get(label), "arrival", label);
  }

  async replies({ labels }) {
    let previous = -1;
    for (const label of labels) {
      const sent = this.#labelled.get(label);
      await this.#check(sent.step, await sent.reply);
      assert.isAbove(sent.arrival, previous, `the place of ${label}`);
      previous = sent.arrival;
    }
  }

  write(step) {
    this.#lanes(step).set(step.values);
  }

  read(step) {
    const lanes = this.#lanes(step).slice(0, step.values.length);
    assert.deepEqual([...lanes], [...lanes.constructor.from(step.values)]);
  }

  async frame() {
    const signals = this.#lanes({ array: "signals" });
    signals[5] = 1;
    const goal = signals[1] + 3;
    await eventually(() => assert.isAtLeast(signals[1], goal));
    // Its reply waits for the GPU, but it would be held like any request.
    if (this.#moves.size === 0) await this.#worker.ask("draw-frame");
    await new Promise(requestAnimationFrame);
  }

  /** Nothing tells a page when the worker's frame has reached it. */
  pixels({ tolerance = 0, ...picture }) {
    const expected = bytesOf(picture);
    return eventually(() => {
      const shown = shownOn(this.#canvas);
      assert.lengthOf(shown, expected.length);
      shown.forEach((value, at) => assert.closeTo(value, expected[at], tolerance, `byte ${at}`));
    }, this.#patience);
  }

  async still() {
    const clock = () => [...this.#lanes({ array: "signals" }).subarray(0, 4)];
    const before = clock();
    await sleep(quietMs);
    assert.deepEqual(clock(), before);
  }

  async profile({ names }) {
    const from = this.#worker.heard.length;
    if (!(await this.#worker.ask("set-profiler", { enabled: true })).result) return;
    const { passes } = await eventually(async () => {
      await this.frame();
      return this.#worker.heard.slice(from).find(({ type }) => type === "profile").stats;
    });
    assert.lengthOf(passes, names.length);
    passes.forEach(({ name }, at) => assert.match(name, new RegExp(`^(?:${names[at]})$`)));
    await this.#worker.ask("set-profiler", { enabled: false });
  }

  #lanes({ array, row = 0, lane = 0 }) {
    const { format, offset, bytes, stride } = this.#arrays.get(array);
    const lanes = new arrayTypes[format](this.#buffer, offset, bytes / 4);
    return lanes.subarray((row * stride) / 4 + lane);
  }

  async #check(step, { result, error, detail }) {
    if (step.error === "*") return assert.isNotEmpty(error);
    assert.strictEqual(error, step.error, detail);
    if ("result" in step) assertMatches(result, step.result, "result");
    for (const array of [result?.rows ?? []].flat()) {
      const hasMoved = result.commit === true || result.commit.includes?.(array.name);
      (hasMoved ? this.#moves : this.#arrays).set(array.name, array);
    }
    if (result?.rows && this.#moves.size > 0 && !step.hold) await this.commit();
  }
}

/** `files` has the text of each graph, and `init` more fields for that request. */
export async function runScript({ script, files, init, patience }) {
  using worker = new BareWorker();
  const canvas = addCanvas(...script.canvas);
  const { result, detail } = await worker.init(canvas, { arenaBytes: script.arenaBytes, ...init });
  assert.exists(result, detail);
  const steps = new Steps(worker, canvas, result, files, patience);
  for (const [index, step] of script.steps.entries()) {
    try {
      await steps[step.op](step);
    } catch (cause) {
      throw new Error(`step ${index + 1} (${step.op}): ${cause.message}`, { cause });
    }
  }
}
