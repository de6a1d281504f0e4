// Follows Emscripten's code in every NAME.worker.js.

/**
 * Runs the worker's `main`, and serves the owner at `endpoint`. In a worker this is done for you.
 * @param {OffstageEndpoint} endpoint A MessagePort, or anything like one.
 */
export async function serve(endpoint) {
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
    const died = isLoaded ? reason : `its .wasm file could not be loaded or started: ${reason}`;
    endpoint.postMessage({ died }, []);
  }
}

const owner =
  "WorkerGlobalScope" in globalThis
    ? self
    : globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
if (owner) serve(/** @type {OffstageEndpoint} */ (owner));
