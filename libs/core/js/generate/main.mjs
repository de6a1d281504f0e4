// Given the path of NAME.worker.js, runs it to learn its tasks, and writes NAME.js and NAME.d.ts.

import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";

import { declarationsOf } from "./declarations.mjs";
import { readDescription } from "./description.mjs";

const path = process.argv[2] ?? "";
// Under this name no package.json nearby can make Node take it for CommonJS.
const copy = `${path}.mjs`;
copyFileSync(path, copy);
const { default: createModule } = await import(pathToFileURL(copy).href).finally(() =>
  rmSync(copy),
);
/** @type {string[]} */
const words = [];
await createModule({ words });
if (words.length === 0) throw new Error(`the main of ${path} did not call offstage::serve`);
const description = readDescription(words);

const banner = "// Generated from the C++ by offstage_web_worker.\n";
const url = JSON.stringify(`./${encodeURIComponent(basename(path))}`);
// Bundlers know a worker by exactly this form of `new Worker`.
const script = `export default {
  format: 1,
${Object.entries(description)
  .map(([key, value]) => `  ${key}: ${JSON.stringify(value)},\n`)
  .join("")}  worker: () =>
    globalThis.process?.getBuiltinModule
      ? import.meta.resolve(${url})
      : new Worker(new URL(${url}, import.meta.url), { type: "module" }),
};
`;

const stem = path.slice(0, -".worker.js".length);
writeFileSync(`${stem}.js`, banner + script);
writeFileSync(`${stem}.d.ts`, banner + declarationsOf(description));
writeFileSync(
  `${stem}.worker.d.ts`,
  `${banner}export function serve(port: { postMessage(message: never): void }): void;\n`,
);
