// Follows Emscripten's code in every NAME.worker.js.

/** @type {WeakSet<OffstageEndpoint>} */
const served = new WeakSet();

/** @param {OffstageEndpoint} endpoint */
async function runMain(endpoint) {
  if (served.has(endpoint)) return;
  served.add(endpoint);
  let isLoaded = false;
  /** @type {Partial<typeof Module>} */
  const module = {
    endpoint,
    onRuntimeInitialized: () => (isLoaded = true),
    onAbort: (what) =>
      (module.abortReason = what === "OOM" ? "it ran out of memory" : `it aborted ${what}`.trim()),
  };
  try {
    await createModule(module);
    if (!module.server) throw new Error("its main did not call offstage::serve");
  } catch (error) {
    const reason = module.abortReason ?? String(error);
    const died = isLoaded
      ? reason
      : `the .wasm file of ${import.meta.url} could not be loaded: ${reason}`;
    endpoint.postMessage({ died }, []);
  }
}

/**
 * Waits for an owner, since what is posted before it listens is lost.
 * @param {OffstageEndpoint} endpoint
 */
function runMainOnHello(endpoint) {
  endpoint.addEventListener?.("message", (event) => {
    if (/** @type {MessageEvent} */ (event).data?.hello) runMain(endpoint);
  });
  endpoint.start?.();
}

/**
 * Serves the owner at the far end of a port. A worker's own script need call it only if it imports
 * this module late, and so has missed the owner's hello.
 * @param {OffstageEndpoint} endpoint
 */
export function serve(endpoint) {
  runMainOnHello(endpoint);
  endpoint.postMessage({ hello: true }, []);
}

const owner =
  "WorkerGlobalScope" in globalThis
    ? self
    : globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
if (owner) runMainOnHello(/** @type {OffstageEndpoint} */ (owner));
