// Comes before Emscripten's code. Its own loader for Node has imports that bundlers stumble over.

if (typeof globalThis.process?.getBuiltinModule === "function") {
  Module.wasmBinary = process.getBuiltinModule("node:fs").readFileSync(new URL(findWasmBinary()));
}
