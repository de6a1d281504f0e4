// Gives a worker's host its messages and its turns, whether its tasks are C++ or TypeScript.

import { OffstageChannel } from "./channel.js";
import { OffstageTripwires } from "./tripwire.js";
import { offstageNextTurn, offstageNode } from "./turns.js";

/**
 * @typedef {object} OffstageHost
 * @property {() => void} receive Takes in the messages that have arrived, and runs nothing.
 * @property {() => unknown} nextTask Stands for the task that the next step will run.
 * @property {() => boolean | Promise<boolean>} step Runs a job, or a step of one. False if idle.
 * @property {() => number} idleMs How long after an idle step the next is due.
 * @property {() => void} [onDisconnect]
 */

export const OffstageServer = class extends OffstageChannel {
  /** Jobs and steps run back to back for this long. Then the event loop gets a turn. */
  sliceMs = 2;
  /** A job that keeps the event loop waiting for longer has to listen in some other way. */
  deafAfterMs = 4;
  /** A task is quick once this many of its runs in a row were. Coarse clocks tick in 0.1 ms. */
  quickRuns = 8;
  quickRunMs = 0.25;

  tripwires = new OffstageTripwires((notice) => this.post(notice));
  /** A slice is running or due. Until it ends, messages are only taken in. */
  busy = false;
  isWoken = false;
  mayKeepReplies = false;
  /** Posting a message costs more than a quick job, so their replies wait for each other. */
  isKeeping = false;
  kept = 0;
  /** Half of the jobs here, so that the owner works on one batch while the worker makes the next. */
  mostKept = 32;
  /** @type {Map<unknown, number>} */
  quickStreaks = new Map();
  /** @type {number | undefined} Since when the event loop is known to have been waiting. */
  deafSince;
  awaitsTurn = false;
  /** @type {NodeJS.Timeout | undefined} */
  tick;

  /**
   * @param {OffstageEndpoint} endpoint
   * @param {OffstageHost} host
   * @param {(thrown: unknown) => string} reasonFor What the host throws is the worker's death.
   */
  constructor(endpoint, host, reasonFor) {
    super();
    this.host = host;
    this.reasonFor = reasonFor;
    this.connect(endpoint, (data) => {
      this.take(data);
      if (this.busy) return void (this.isWoken = true);
      // Waiting for the messages behind this one joins their batches up again.
      if (this.mayKeepReplies) this.runNextTurn();
      else this.run();
    });
    this.runNextTurn();
  }

  /** @param {OffstagePosted} data */
  take(data) {
    if (data.died !== undefined) return this.disconnect();
    if (!data.envelopes) return;
    if (!this.accept(data)) return console.warn("offstage: a worker dropped a malformed batch");
    this.mayKeepReplies = !data.prompt;
    if (data.held) this.mostKept = data.held / 2;
    try {
      this.host.receive();
    } catch (error) {
      this.fail(this.reasonFor(error));
    }
  }

  disconnect() {
    super.disconnect();
    this.host.onDisconnect?.();
  }

  /** @param {OffstagePosted} notice */
  post(notice) {
    this.endpoint?.postMessage(notice, []);
  }

  /**
   * @param {Uint8Array} envelope
   * @param {number} attachments
   */
  queueEnvelope(envelope, attachments) {
    super.queueEnvelope(envelope, attachments);
    if (++this.kept > this.mostKept || !this.isKeeping) this.flush();
  }

  flush() {
    this.kept = 0;
    super.flush();
  }

  stopKeeping() {
    this.isKeeping = false;
    this.flush();
  }

  runNextTurn() {
    this.busy = true;
    clearTimeout(this.tick);
    // Not scheduler.yield, which would go ahead of a cancel.
    offstageNextTurn(() => this.run());
  }

  /** Not at once, or promises that settle with no turn between them would shut messages out. */
  wake() {
    if (this.busy) this.isWoken = true;
    else this.runNextTurn();
  }

  async run() {
    if (this.tick) this.tick = void clearTimeout(this.tick);
    this.busy = true;
    try {
      const began = (this.deafSince = performance.now());
      let worked = true;
      for (let now = began; worked && this.endpoint && now - began < this.sliceMs;) {
        const task = this.host.nextTask();
        const streak = this.quickStreaks.get(task) ?? 0;
        this.isKeeping = this.mayKeepReplies && streak === this.quickRuns;
        if (!this.isKeeping || this.kept >= this.mostKept) this.flush();
        this.isWoken = false;
        const stepped = this.host.step();
        worked = typeof stepped === "boolean" ? stepped : (this.watchForTurn(), await stepped);
        const before = now;
        now = performance.now();
        const wasQuick = now - before < this.quickRunMs;
        this.quickStreaks.set(task, wasQuick ? Math.min(streak + 1, this.quickRuns) : 0);
      }
      this.stopKeeping();
      this.tripwires.clear();
      this.busy = false;
      if (!this.endpoint) return;
      const delay = worked || this.isWoken ? 0 : this.host.idleMs();
      if (delay <= 0) this.runNextTurn();
      else if (delay < Infinity)
        this.tick = setTimeout(() => this.run(), Math.min(Math.ceil(delay), 2 ** 31 - 1));
    } catch (error) {
      this.fail(this.reasonFor(error));
    }
  }

  /** A job that awaits may go on at once, or after the event loop has turned. */
  watchForTurn() {
    if (this.awaitsTurn) return;
    this.awaitsTurn = true;
    offstageNextTurn(() => {
      this.awaitsTurn = false;
      this.deafSince = undefined;
      this.stopKeeping();
    });
  }

  /**
   * After a trap a module's memory cannot be trusted, so the host is never entered again.
   * @param {string} reason
   */
  fail(reason) {
    try {
      // What had finished is not to blame.
      this.flush();
    } finally {
      this.post({ died: reason });
      this.disconnect();
    }
  }

  /**
   * For a job that polls. True if the owner has sent that signal, though it may reach the host as
   * a message instead.
   * @param {number} job
   * @param {number} signal
   */
  listen(job, signal) {
    const now = performance.now();
    if (this.deafSince === undefined) this.watchForTurn();
    if (now - (this.deafSince ??= now) < this.deafAfterMs) return false;
    this.stopKeeping();
    if (!offstageNode()) return this.tripwires.isTripped(job, signal);
    this.readWithoutTurn();
    return false;
  }

  /** Only Node can. */
  readWithoutTurn() {
    if (this.endpoint?.poll) return this.endpoint.poll();
    const port = /** @type {import("node:worker_threads").MessagePort} */ (
      /** @type {unknown} */ (this.endpoint)
    );
    for (let next; this.endpoint && (next = offstageNode().receiveMessageOnPort(port));) {
      this.take(this.speltOut(next.message));
    }
  }
};
