// Starts, watches and ends one worker. The other half is src/web/web_port.cpp.

import { OffstageChannel } from "./common/channel.js";
import { offstageFetch, offstageLoadFailure } from "./common/download.js";
import { offstageLoaders, offstageSpawn, offstageWhyNotStarted } from "./common/spawn.js";
import { offstageTrip } from "./common/tripwire.js";
import { offstageNode } from "./common/turns.js";
import { offstageTimers } from "./event_loop.js";

const OffstagePort = class extends OffstageChannel {
  /** @type {NonNullable<OffstagePosted["tripwire"]>[]} */
  tripwires = [];
  /** @type {NodeJS.Timeout | undefined} */
  tripAgain;
  closed = false;
  isTurning = false;
  hasSpoken = false;
  /** @type {string | undefined} The file that a worker which is not ready yet was last seen to need. */
  loading;

  /**
   * @param {number} port The WebPort.
   * @param {number} index
   * @param {OffstageSource | OffstageOwner} source
   * @param {boolean} keepAlive
   */
  constructor(port, index, source, keepAlive) {
    super();
    this.port = port;
    this.index = index;
    const isBare = typeof source !== "object" || !("worker" in source);
    this.source = isBare ? source : source.worker;
    this.onThrown = isBare ? undefined : source.onThrown;
    // Unlike a worker, this also holds Node while one is being replaced.
    this.keepAlive = keepAlive && offstageNode() ? setInterval(() => {}, 1e9) : undefined;
  }

  /** @returns {OffstageEndpoint} */
  spawn() {
    const made = typeof this.source === "function" ? this.source(this.index) : this.source;
    if (typeof made !== "string" && !(made instanceof URL)) return made;
    const node = offstageNode();
    if (!node) return new Worker(made, { type: "module", name: `offstage ${this.index}` });
    const isUrl = made instanceof URL || made.startsWith("file:");
    const file = isUrl ? new URL(made) : process.getBuiltinModule("node:path").resolve(made);
    // Flags such as --input-type suit the main script alone.
    return new node.Worker(file, { execArgv: [] });
  }

  /**
   * A worker function and what it gives are the user's code. They may call the pool, or end it, so
   * they must not run while the pool is calling us.
   * @param {() => void} action
   */
  outsidePool(action) {
    if (typeof this.source === "function") queueMicrotask(action);
    else action();
  }

  start() {
    this.outsidePool(() => this.closed || this.startNow());
  }

  startNow() {
    try {
      const { made: worker, url } = offstageSpawn(() => this.spawn());
      this.loading = url;
      this.hasSpoken = false;
      if (typeof worker?.postMessage !== "function") {
        throw new TypeError(`the worker function gave ${worker}, not a Worker or a URL`);
      }
      if (this.closed) return this.dismiss(worker);
      this.connect(worker, (data) => this.hear(data));
      worker.postMessage({ hello: true }, []);
      /** @param {string} reason */
      const die = (reason) => this.endpoint === worker && this.die(reason);
      if (worker.on) {
        /** @type {string | undefined} Its last replies may come after this, but not after its exit. */
        let thrown;
        worker.on("error", (error) => (thrown = String(error)));
        worker.on("messageerror", () => die("a message from it could not be read"));
        worker.on("exit", (status) =>
          die(
            thrown ??
              (status || this.hasSpoken
                ? `it exited with status ${status}`
                : "its script did not call serve"),
          ),
        );
        worker.unref?.();
      } else {
        worker.onerror = async (event) => {
          event.preventDefault();
          const isOfScript = url !== undefined && this.loading === url;
          const otherwise = event.message ?? "its script could not be loaded";
          die(isOfScript ? await offstageWhyNotStarted(url, event.message) : otherwise);
        };
        worker.onmessageerror = () => die("a message from it could not be read");
      }
    } catch (error) {
      this.dieSoon(String(error));
    }
  }

  /** @param {OffstagePosted} data */
  hear(data) {
    ++offstageTimers.heard;
    this.hasSpoken = true;
    if (data.died !== undefined) return this.die(String(data.died));
    if (data.hello) this.endpoint?.postMessage({ hello: true }, []);
    if (data.loading || data.envelopes) this.loading = data.loading;
    if (data.thrown) this.onThrown?.(data.thrown);
    if (data.tripwire) this.tripwires.push(data.tripwire);
    if (data.envelopes && !this.accept(data)) return this.die("it sent a malformed batch");
    this.turn();
  }

  turn() {
    if (this.closed) return;
    this.isTurning = true;
    _offstage_port_turn(this.port);
    this.isTurning = false;
    this.send();
    offstageTimers.endWait?.();
  }

  /**
   * @param {boolean} prompt
   * @param {number} held
   */
  post(prompt, held) {
    this.prompt = prompt;
    this.held = held;
    if (!this.isTurning) this.outsidePool(() => this.send());
    if (this.tripwires.length > 0) this.trip();
  }

  trip() {
    this.tripwires = this.tripwires.filter(({ job, signal, wire }) => {
      const state = _offstage_port_signal(this.port, job, signal);
      if (state <= 0) return state === 0;
      offstageTrip(wire);
      if (typeof wire !== "string") return false;
      // WebKit loses a few revocations, so they are repeated until the job has ended.
      clearTimeout(this.tripAgain);
      this.tripAgain = setTimeout(() => this.trip(), 20);
      return true;
    });
  }

  send() {
    try {
      this.flush();
    } catch (error) {
      this.dieSoon(`a message could not be posted to it: ${error}`);
    }
  }

  end() {
    const worker = this.endpoint;
    this.disconnect();
    // A browser lets a busy worker go on for a while, unless its job stops.
    for (const { wire } of this.tripwires.splice(0)) offstageTrip(wire);
    if (worker) this.outsidePool(() => this.dismiss(worker));
  }

  /** @param {OffstageEndpoint} worker */
  dismiss(worker) {
    if (worker.terminate) return void worker.terminate();
    worker.postMessage({ died: "its owner has left" }, []);
    worker.close?.();
  }

  /** @param {string} reason */
  die(reason) {
    if (this.closed) return;
    this.end();
    const stack = stackSave();
    const text = new TextEncoder().encode(`${reason.slice(0, 1000)}\0`);
    const at = stackAlloc(text.length);
    HEAPU8.set(text, at);
    _offstage_port_died(this.port, at);
    stackRestore(stack);
    offstageTimers.endWait?.();
  }

  /**
   * For when the pool is calling.
   * @param {string} reason
   */
  dieSoon(reason) {
    this.end();
    queueMicrotask(() => this.die(reason));
  }

  /** The pool gives its own reason, unless that is the start limit. */
  kill() {
    const late = "it was not ready within the start limit";
    const hung = "it did not arrive, or did not call serve, within the start limit";
    this.dieSoon(this.loading ? offstageLoadFailure(this.loading, hung) : late);
  }

  close() {
    this.closed = true;
    clearInterval(this.keepAlive);
    this.end();
  }
};

addToLibrary({
  $offstageTrip: offstageTrip,
  $offstageFetch: offstageFetch,
  $offstageLoadFailure: offstageLoadFailure,
  $offstageLoaders: offstageLoaders,
  $offstageSpawn: offstageSpawn,
  $offstageWhyNotStarted: offstageWhyNotStarted,
  $OffstagePort__deps: [
    "$offstageFetch",
    "$offstageLoadFailure",
    "$offstageLoaders",
    "$offstageSpawn",
    "$offstageWhyNotStarted",
    "$OffstageChannel",
    "$offstageInstallYield",
    "$offstageNode",
    "$offstageTimers",
    "$offstageTrip",
    "$stackAlloc",
    "$stackSave",
    "$stackRestore",
  ],
  $OffstagePort: OffstagePort,

  offstage_logical_cores: () =>
    globalThis.navigator?.hardwareConcurrency ??
    process.getBuiltinModule("node:os").availableParallelism(),

  offstage_port_open__deps: ["$OffstagePort"],
  offstage_port_open: (port, index, source, keepAlive) =>
    Emval.toHandle(new OffstagePort(port, index, Emval.toValue(source), keepAlive !== 0)),
  offstage_port_start: (port) => Emval.toValue(port).start(),
  offstage_port_notify: (handle) => {
    const port = Emval.toValue(handle);
    // Unlike queueMicrotask, this does not leave the JavaScript engine.
    Promise.resolve().then(() => port.turn());
  },
  offstage_port_post: (port, prompt, held) => Emval.toValue(port).post(prompt !== 0, held),
  offstage_port_kill: (port) => Emval.toValue(port).kill(),
  offstage_port_close: (port) => Emval.toValue(port).close(),
});
