// Comes before Emscripten's code.

// A load that fails rejects this as well as the promise that the caller has, and Node would end.
readyPromise.catch(() => {});

// webpack's minifier pastes a function that has one use into its caller, and there lets this one's
// variable hide another. A second use keeps it a function.
if (typeof writeStackCookie === "function") Module.writeStackCookie = writeStackCookie;

// Its own loader for Node has imports that bundlers stumble over.
if (typeof globalThis.process?.getBuiltinModule === "function") {
  Module.wasmBinary = process.getBuiltinModule("node:fs").readFileSync(new URL(findWasmBinary()));
}
