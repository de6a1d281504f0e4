// Downloads a model. The other half is src/web/platform.cpp.

const OffstageDownload = class {
  /** @type {ReadableStreamDefaultReader<Uint8Array> | undefined} */
  reader;
  /** @type {Uint8Array[]} Kept here until the size is known, since our memory never shrinks. */
  chunks = [];
  abandon = new AbortController();

  /**
   * Gives the Content-Length, or 0.
   * @param {string} url
   */
  async open(url) {
    if (offstageNode() && url.startsWith("file:")) {
      const files = process.getBuiltinModule("node:fs");
      const { size } = files.statSync(new URL(url));
      this.reader = (await files.openAsBlob(new URL(url))).stream().getReader();
      return size;
    }
    const response = await fetch(url, { signal: this.abandon.signal });
    if (!response.ok) throw new Error(`${response.status} ${response.statusText}`);
    this.reader = response.body?.getReader();
    return Number(response.headers.get("Content-Length")) || 0;
  }

  /** Gives the size of the next chunk, or -1 at the end. */
  async read() {
    const chunk = (await this.reader?.read())?.value;
    if (chunk) this.chunks.push(chunk);
    return chunk?.length ?? -1;
  }

  /** @param {Uint8Array} memory */
  copyTo(memory) {
    let at = 0;
    for (const chunk of this.chunks) {
      memory.set(chunk, at);
      at += chunk.length;
    }
  }

  close() {
    this.abandon.abort();
  }
};

addToLibrary({
  $OffstageDownload__deps: ["$offstageNode"],
  $OffstageDownload: OffstageDownload,

  offstage_download__deps: ["$Emval", "$OffstageDownload"],
  offstage_download: () => Emval.toHandle(new OffstageDownload()),
});
