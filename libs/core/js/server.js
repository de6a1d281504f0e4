// Gives a worker's host its messages and its turns. The other half is src/web/serve.cpp.

const OffstageServer = class extends OffstageChannel {
  tripwires = new OffstageTripwires((notice) => this.endpoint?.postMessage(notice, []));
  /** A slice is due on the next turn. Until then, messages are only taken in. */
  busy = false;
  mayKeepReplies = false;
  /** @type {NodeJS.Timeout | undefined} */
  tick;

  /** @param {OffstageEndpoint} endpoint */
  constructor(endpoint) {
    super();
    this.connect(endpoint, (data) => {
      if (data.died !== undefined) return this.disconnect();
      this.take(data);
      this.guard(_offstage_server_receive);
      if (this.busy) return;
      // Waiting for the messages behind this one joins their batches up again.
      if (this.mayKeepReplies) this.runNextTurn();
      else this.run();
    });
    this.runNextTurn();
  }

  /** @param {OffstagePosted} data */
  take(data) {
    if (this.accept(data)) this.mayKeepReplies = !data.prompt;
    else if (data.envelopes) console.warn("offstage: a worker dropped a malformed batch");
  }

  runNextTurn() {
    this.busy = true;
    clearTimeout(this.tick);
    // Not scheduler.yield, which would go ahead of a cancel.
    offstageNextTurn(() => this.run());
  }

  /** Not at once, or promises that settle with no turn between them would shut messages out. */
  wake() {
    if (!this.busy) this.runNextTurn();
  }

  run() {
    this.busy = false;
    clearTimeout(this.tick);
    this.guard(() => {
      const delay = _offstage_server_run(this.mayKeepReplies);
      this.tripwires.clear();
      if (delay <= 0) this.runNextTurn();
      else if (delay < Infinity)
        this.tick = setTimeout(() => this.run(), Math.min(Math.ceil(delay), 2 ** 31 - 1));
    });
  }

  /**
   * After a trap the module's memory cannot be trusted, so it is never entered again.
   * @param {() => void} enter
   */
  guard(enter) {
    try {
      if (this.endpoint) enter();
    } catch (error) {
      this.fail(
        Module.abortReason ?? (error instanceof ExitStatus ? error.message : String(error)),
      );
    }
  }

  /** @param {string} reason */
  fail(reason) {
    try {
      // What had finished is not to blame.
      this.flush();
    } finally {
      this.endpoint?.postMessage({ died: reason }, []);
      this.disconnect();
    }
  }

  /**
   * @param {number} job
   * @param {number} signal
   */
  listen(job, signal) {
    const node = offstageNode();
    if (!node) return this.tripwires.isTripped(job, signal);
    // Node can read messages without a turn of the event loop.
    const port = /** @type {import("node:worker_threads").MessagePort} */ (
      /** @type {unknown} */ (this.endpoint)
    );
    for (let next; (next = node.receiveMessageOnPort(port));) this.take(next.message);
    return false;
  }
};

addToLibrary({
  $OffstageServer__deps: [
    "$OffstageChannel",
    "$OffstageTripwires",
    "$offstageInstallYield",
    "$offstageNextTurn",
    "$ExitStatus",
  ],
  $OffstageServer: OffstageServer,

  offstage_server_open__deps: ["$OffstageServer"],
  offstage_server_open: () => Emval.toHandle((Module.server = new OffstageServer(Module.endpoint))),
  offstage_server_fail__deps: ["$UTF8ToString"],
  offstage_server_fail: (server, reason) => Emval.toValue(server).fail(UTF8ToString(reason)),
  offstage_server_wake: (server) => Emval.toValue(server).wake(),
  offstage_server_listen: (server, job, signal) => Emval.toValue(server).listen(job, signal),

  offstage_is_describing: () => "words" in Module,
  offstage_describe__deps: ["$UTF8ToString"],
  offstage_describe: (word, size) => Module.words.push(size === 0 ? "" : UTF8ToString(word, size)),
});
