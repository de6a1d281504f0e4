// Downloads one file of a model. The other half is src/web/platform.cpp.

/**
 * Where a model's external data lies on disk. The model may be a link, as in a cache of downloads.
 * @param {URL} model
 * @param {string} path
 */
function offstageFileBeside(model, path) {
  const { existsSync, realpathSync } = process.getBuiltinModule("node:fs");
  const { dirname, join, sep } = process.getBuiltinModule("node:path");
  const folders = [realpathSync(new URL(".", model)), dirname(realpathSync(model))];
  const places = folders.map((folder) => join(folder, path));
  const [file, other] = new Set(places.filter(existsSync).map((place) => realpathSync(place)));
  if (other) throw new Error(`the model is a link, so it could be ${file} or ${other}`);
  if (file && !folders.some((folder) => file.startsWith(join(folder, sep)))) {
    throw new Error("it is a link that leaves the model's folder");
  }
  return process.getBuiltinModule("node:url").pathToFileURL(file ?? places[0]);
}

const OffstageDownload = class {
  /** @type {ReadableStreamDefaultReader<Uint8Array> | undefined} */
  reader;
  /** @type {Uint8Array[]} Kept here until the size is known, since our memory never shrinks. */
  chunks = [];
  abandon = new AbortController();

  /**
   * Gives the Content-Length, or 0.
   * @param {string} modelUrl
   * @param {string} location Of external data, or empty for the model itself.
   */
  async open(modelUrl, location) {
    const model = new URL(modelUrl, globalThis.location?.href);
    const url = location ? this.beside(model, location) : model;
    if (this.isOnDisk(url)) {
      const files = process.getBuiltinModule("node:fs");
      const about = files.statSync(url);
      if (!about.isFile()) throw new Error("it is not a regular file");
      this.reader = (await files.openAsBlob(url)).stream().getReader();
      return about.size;
    }
    const response = await fetch(url, { signal: this.abandon.signal });
    if (!response.ok) throw new Error(`${response.status} ${response.statusText}`);
    // Many hosts answer for a missing file with their front page, and any bytes will do as weights.
    if (location && response.headers.get("Content-Type")?.startsWith("text/html")) {
      throw new Error("the server sent a web page in its place");
    }
    this.reader = response.body?.getReader();
    return Number(response.headers.get("Content-Length")) || 0;
  }

  /** @param {URL} url */
  isOnDisk(url) {
    return offstageNode() && url.protocol === "file:";
  }

  /**
   * @param {URL} model
   * @param {string} location A path, in which no character is URL syntax.
   */
  beside(model, location) {
    // The C++ has refused the ways out that it knows. These are those of Windows, and of URLs.
    if (/[\\:]/.test(location)) throw new Error("it is not a file in the model's folder");
    if (!model.pathname.startsWith("/")) throw new Error(`a ${model.protocol} URL has no folder`);
    if (this.isOnDisk(model)) return offstageFileBeside(model, location);
    const url = new URL(location.split("/").map(encodeURIComponent).join("/"), model);
    // A query such as ?v=2 must keep old weights out of a new model too.
    url.search = model.search;
    return url;
  }

  /** Gives the size of the next chunk, or -1 at the end. */
  async read() {
    const chunk = (await this.reader?.read())?.value;
    if (chunk) this.chunks.push(chunk);
    return chunk?.length ?? -1;
  }

  /**
   * Fills `memory` with the file's bytes from `offset` on.
   * @param {Uint8Array} memory
   * @param {number} offset
   */
  copyTo(memory, offset) {
    let at = -offset;
    for (const chunk of this.chunks) {
      if (at >= memory.length) return;
      if (at + chunk.length > 0) {
        memory.set(chunk.subarray(Math.max(0, -at), memory.length - at), Math.max(0, at));
      }
      at += chunk.length;
    }
  }

  close() {
    this.abandon.abort();
  }
};

addToLibrary({
  $offstageFileBeside: offstageFileBeside,
  $OffstageDownload__deps: ["$offstageNode", "$offstageFileBeside"],
  $OffstageDownload: OffstageDownload,

  offstage_download__deps: ["$Emval", "$OffstageDownload"],
  offstage_download: () => Emval.toHandle(new OffstageDownload()),
});
