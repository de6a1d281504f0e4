// Follows Emscripten's code in every search worker. The other half is src/web/serve.cpp.

/** Steps run back to back for this long. Then the event loop gets a turn, to bring any cancel. */
const sliceMs = 2;

/**
 * JSON would make these null or empty, which reads as a field that is left out.
 * @param {string} name
 * @param {unknown} value
 */
function refuseLosses(name, value) {
  const isNoLimit = name === "budgetS" && value === Infinity;
  if (typeof value === "number" && !Number.isFinite(value) && !isNoLimit) {
    throw new TypeError(`"${name}" is ${value}`);
  }
  if (value instanceof Map || value instanceof Set) {
    throw new TypeError(`"${name}" is a ${value.constructor.name}`);
  }
  return value;
}

class SearchHost {
  /** @type {SearchModule | undefined} Until it has loaded, messages wait in `early`. */
  #module;
  /** @type {string[]} */
  #early = [];
  /** @type {unknown[]} The ids that are owed a final reply. They get them in this order. */
  #open = [];
  /** @type {string | undefined} */
  #death;
  #sliceEnd = 0;
  #hasTurnComing = false;
  #port;

  /** @param {OffstageEndpoint} port */
  constructor(port) {
    this.#port = /** @type {{postMessage(message: unknown): void}} */ (port);
    const unreadable = () => this.#refuse(null, "a message could not be read");
    if (port.on) {
      port.on("message", (message) => this.#hear(message));
      port.on("messageerror", unreadable);
    } else {
      port.onmessage = ({ data }) => this.#hear(data);
      port.onmessageerror = unreadable;
    }
  }

  async load() {
    try {
      const module = /** @type {SearchModule} */ (await createModule({ host: this }));
      if (!module.step) throw new Error("its main did not call offstage::search::serve");
      this.#module = module;
    } catch (error) {
      return this.#die(`the .wasm file of ${import.meta.url} could not be loaded: ${error}`);
    }
    for (const text of this.#early.splice(0)) this.#receive(text);
  }

  /** @param {string} text */
  send(text) {
    const message = JSON.parse(text);
    if (message.type !== "loading" && message.type !== "progress") this.#open.shift();
    this.#port.postMessage(message);
  }

  /** A net on the CPU answers with no turn of the event loop, so a slice goes on through its calls. */
  work() {
    if (this.#hasTurnComing) return;
    this.#enter((module) => {
      while (performance.now() < this.#sliceEnd) if (!module.step()) return;
      this.#hasTurnComing = true;
      module.offstageNextTurn(() => {
        this.#hasTurnComing = false;
        this.#sliceEnd = performance.now() + sliceMs;
        this.work();
      });
    });
  }

  /** @param {unknown} message */
  #hear(message) {
    const { type, id = null } = Object(message);
    if (type === "cancel") return this.#receive('{"type":"cancel"}');
    if (this.#death) return this.#refuse(id, this.#death);
    let text;
    try {
      text = JSON.stringify(message, refuseLosses) ?? "null";
    } catch (error) {
      return this.#refuse(id, `a message must hold only what JSON can: ${error}`);
    }
    this.#open.push(id);
    this.#receive(text);
  }

  /** @param {string} text */
  #receive(text) {
    if (!this.#module && !this.#death) return void this.#early.push(text);
    this.#enter((module) => module.receive(text));
    this.work();
  }

  /**
   * After a trap the module's memory cannot be trusted, so it is never entered again.
   * @param {(module: SearchModule) => void} call
   */
  #enter(call) {
    try {
      if (this.#module) call(this.#module);
    } catch (error) {
      this.#die(`the search worker crashed: ${Object(error).message ?? error}`);
    }
  }

  /** @param {string} reason */
  #die(reason) {
    this.#module = undefined;
    this.#death = reason;
    for (const id of this.#open.splice(0)) this.#refuse(id, reason);
  }

  /**
   * @param {unknown} id
   * @param {string} message
   */
  #refuse(id, message) {
    this.#port.postMessage({ type: "error", id, message });
  }
}

const owner =
  "WorkerGlobalScope" in globalThis
    ? self
    : globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
// It listens from here on, so no message is lost while it loads.
if (owner) new SearchHost(/** @type {OffstageEndpoint} */ (owner)).load();

export {};
