// A Vite plug-in that builds a project's C++ before its scripts, and again when that changes.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { promisify } from "node:util";

import type { Plugin, ViteDevServer } from "vite";

import { refuseOthers } from "./unknown_options.js";

export interface CppOptions {
  /** The folder of the CMakeLists.txt, from Vite's root. The default is the root. */
  source?: string;
  /** Where CMake builds, from Vite's root. The default is `build`. */
  build?: string;
  /** More arguments for configuring CMake. */
  flags?: readonly string[];
}

const isCpp = /(\.([ch](pp|xx)?|cc|hh|inl|cmake)|CMakeLists\.txt)$/;

async function run(program: string, words: string[]): Promise<void> {
  try {
    await promisify(execFile)(program, words, { maxBuffer: Infinity });
  } catch (cause) {
    const { code, stdout, stderr } = cause as { code: unknown; stdout: string; stderr: string };
    const advice = `${program} is not on PATH. Install CMake and Emscripten, and activate the latter`;
    throw new Error(code === "ENOENT" ? advice : stdout + stderr, { cause });
  }
}

export function cpp({
  source = ".",
  build = "build",
  flags = [],
  ...others
}: CppOptions = {}): Plugin {
  refuseOthers(others, "source, build and flags");
  let from = "";
  let into = "";
  let server: ViteDevServer | undefined;
  let log: (line: string) => void;
  let isConfigured = false;
  /** Builds take turns. It never rejects. */
  let lastBuild: Promise<unknown> = Promise.resolve();
  /** Of the last build. The dev server shows it until one succeeds. */
  let failure: Error | undefined;

  async function compile(): Promise<void> {
    log("Building the C++");
    if (!isConfigured || !existsSync(into)) {
      await run("emcmake", [
        "cmake",
        "-S",
        from,
        "-B",
        into,
        "-DCMAKE_BUILD_TYPE=Release",
        ...flags,
      ]);
      isConfigured = true;
    }
    await run("cmake", ["--build", into, "--parallel", String(availableParallelism())]);
  }

  function showFailure(): void {
    if (failure) server?.ws.send({ type: "error", err: { message: failure.message, stack: "" } });
  }

  function rebuild(): Promise<unknown> {
    lastBuild = lastBuild.then(compile).then(
      () => {
        failure = undefined;
        server?.ws.send({ type: "full-reload" });
      },
      (error: Error) => {
        failure = error;
        server?.config.logger.error(error.message);
        showFailure();
      },
    );
    return lastBuild;
  }

  return {
    name: "offstage:cpp",
    config: ({ root = "." }) => ({
      server: { watch: { ignored: [(path: string) => resolve(path) === resolve(root, build)] } },
    }),
    configResolved({ root, logger }) {
      from = resolve(root, source);
      into = resolve(root, build);
      log = (line) => logger.info(line);
    },
    configureServer(devServer) {
      server = devServer;
      server.watcher.add(from).on("all", (_event, path) => {
        if (isCpp.test(path)) void rebuild();
      });
      server.ws.on("connection", showFailure);
      // A page must not load a worker that is half written.
      server.middlewares.use((_request, _response, next) => void lastBuild.then(() => next()));
    },
    async buildStart() {
      await rebuild();
      if (failure && !server) throw failure;
    },
  };
}
