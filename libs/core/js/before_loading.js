// Comes before Emscripten's code.

// A load that fails rejects this as well as the promise that the caller has, and Node would end.
readyPromise.catch(() => {});

// Its own loader for Node has imports that bundlers stumble over.
if (typeof globalThis.process?.getBuiltinModule === "function") {
  Module.wasmBinary = process.getBuiltinModule("node:fs").readFileSync(new URL(findWasmBinary()));
}
