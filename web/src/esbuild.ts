/**
 * An esbuild plug-in that follows `new URL("./file", import.meta.url)`, as Vite and webpack do. It
 * bundles a file that is given to `new Worker`, and copies any other.
 * @experimental
 * @module offstage/esbuild
 */

import { readFile, stat } from "node:fs/promises";
import { basename, dirname, extname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import type { Loader, OnLoadArgs, OnLoadResult, Plugin, PluginBuild } from "esbuild";

import { type Asset, hashOf, uniquelyNamed } from "./plugins/asset.js";
import { bundleWorker, type Report } from "./plugins/bundle_worker.js";
import { type FileUrl, findUrls, isRelative } from "./plugins/find_urls.js";
import { refuseOthers } from "./unknown_options.js";

const name = "offstage:workers";
const namespace = "offstage-asset";

async function checkOptions({ initialOptions, esbuild }: PluginBuild): Promise<void> {
  const { bundle, format, platform, outdir, outfile, target, supported } = initialOptions;
  if (!bundle) throw new Error("workers() needs bundle: true");
  if (!outdir && !outfile) throw new Error("workers() needs an outdir or an outfile");
  const reason = "since a script finds its workers and .wasm files by import.meta.url";
  if ((format ?? (platform === "neutral" ? "esm" : "")) !== "esm")
    throw new Error(`workers() needs format: "esm", ${reason}`);
  const { code } = await esbuild.transform("use(import.meta.url)", { target, supported });
  if (!code.includes("import.meta"))
    throw new Error(`workers() needs a target of es2020 or later, ${reason}`);
}

function locate(file: string, script: string, { start, url }: FileUrl) {
  const lines = script.slice(0, start).split("\n");
  const before = lines.at(-1)!;
  return {
    file,
    line: lines.length,
    column: Buffer.byteLength(before),
    length: Buffer.byteLength(url) + 2,
    lineText: before + script.slice(start).split(/\r?\n/, 1)[0],
  };
}

/** `chain` lists the workers that are being bundled, each started by the one before. */
function setup(build: PluginBuild, chain: string[], plugins: Plugin[]): void {
  const options = build.initialOptions;
  /** By the path under which a script imports each. */
  const assets = new Map<string, Uint8Array>();

  /** Gives the file that a URL names, if there is one. */
  async function findFile(found: FileUrl, importer: string, report: Report, location: object) {
    const { url, isWorker } = found;
    if (!isRelative(url)) return;
    const path = fileURLToPath(new URL(url, pathToFileURL(importer)));
    report.watchFiles.push(path);
    const entry = await stat(path).catch(() => {});
    if (entry?.isFile()) return path;
    if (entry && !isWorker) return;
    // It may be in a package, or be the .js name of a .ts file.
    if (isWorker || !url.startsWith(".")) {
      const from = { importer, resolveDir: dirname(importer), kind: "import-statement" } as const;
      const resolved = await build.resolve(url, from);
      if (resolved.namespace === "file" && !resolved.external) return resolved.path;
    }
    // A user cannot mend a dependency, and may put another file in its place after the build.
    const isError = isWorker && !importer.includes("node_modules");
    const text = `"${url}" names no file: there is no ${path}`;
    report[isError ? "errors" : "warnings"].push({ text, location });
  }

  /** Gives the file to refer to, and then those that it needs. */
  async function assetsOf(path: string, isWorker: boolean, report: Report, location: object) {
    if (!isWorker) {
      report.watchFiles.push(path);
      return [uniquelyNamed({ name: basename(path), contents: await readFile(path) }, options)];
    }
    const longer = [...chain, path];
    if (chain.includes(path)) {
      const circle = longer.map((each) => basename(each)).join(" > ");
      report.errors.push({ text: `these workers start each other: ${circle}`, location });
      return [];
    }
    const inner: Plugin = { name, setup: (build) => setup(build, longer, plugins) };
    const all = plugins.map((plugin) => (plugin.name === name ? inner : plugin));
    return bundleWorker(path, all, build, report);
  }

  /** Gives code that has esbuild emit the files, and a function `id` that gives the first's URL. */
  function declare(id: string, files: Asset[], suffix: string): string {
    const imports = files.map(({ name, contents }, i) => {
      const path = `${hashOf(contents)}/${name}`;
      assets.set(path, contents);
      return `import ${id}_${i} from ${JSON.stringify(`${namespace}:${path}`)};`;
    });
    // esbuild emits only the files whose names are used.
    let url = `[${files.map((_, i) => `${id}_${i}`)}].shift() + ${JSON.stringify(suffix)}`;
    if (isRelative(options.publicPath)) url = `new URL(${url}, document.baseURI)`;
    return `\n${imports.join("")} function ${id}() { return ${url}; }`;
  }

  async function load({ path, with: attributes }: OnLoadArgs): Promise<OnLoadResult | undefined> {
    const extension = extname(path);
    const loader = options.loader?.[extension] ?? (extension.replace(/\.[cm]?/, "") as Loader);
    if (attributes.type || !/^[jt]sx?$/.test(loader)) return;
    const script = await readFile(path, "utf8");
    if (!script.includes("import.meta.url")) return;
    const urls = await findUrls(script, loader, build.esbuild);
    if (urls.length === 0) return;

    const report: Report = { errors: [], warnings: [], watchFiles: [], watchDirs: [] };
    let contents = script;
    // From the last, so that the places of the others hold.
    for (const [i, found] of urls.reverse().entries()) {
      const { url, start, isWorker } = found;
      const location = locate(path, script, found);
      const file = await findFile(found, path, report, location);
      if (!file) continue;
      const id = `$$u${i}`;
      const suffix = url.replace(/^[^?#]*/, "");
      if (isWorker && file === chain.at(-1)) {
        // A worker names itself, and is the base of this URL.
        contents += `\nfunction ${id}() { return ${JSON.stringify(suffix)}; }`;
      } else {
        contents += declare(id, await assetsOf(file, isWorker, report, location), suffix);
      }
      // The padding keeps the columns of a source map true.
      const call = `${id}()`.padEnd(url.length + 2);
      contents = contents.slice(0, start) + call + contents.slice(start + url.length + 2);
    }
    return { ...report, contents, loader: "default" };
  }

  build.onStart(() => assets.clear());
  build.onLoad({ filter: /\.[cm]?[jt]sx?$/, namespace: "file" }, load);
  build.onResolve({ filter: new RegExp(`^${namespace}:`) }, ({ path }) => ({
    path: path.slice(namespace.length + 1),
    namespace,
  }));
  build.onLoad({ filter: /^/, namespace }, ({ path }) => ({
    contents: assets.get(path),
    loader: "file",
  }));
}

/** List it before any plug-in that loads scripts, since esbuild gives a file to only one. */
export function workers(options: Record<string, never> = {}): Plugin {
  refuseOthers(options, "none");
  const plugin: Plugin = {
    name,
    async setup(build) {
      await checkOptions(build);
      const plugins = build.initialOptions.plugins ?? [];
      // Another plug-in may have called this one's setup, and then the list lacks it.
      setup(build, [], plugins.some((each) => each.name === name) ? plugins : [plugin, ...plugins]);
    },
  };
  return plugin;
}
