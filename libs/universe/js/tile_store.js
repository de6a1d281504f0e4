// Rows of tiles in IndexedDB. The other half is src/cache/web/indexed_db_store.cpp.

/** @typedef {{entries: number, bytes: number, clock: number}} OffstageTotals */
/** @typedef {Uint8Array<ArrayBuffer>} OffstageBytes */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function offstageAnswerTo(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Recency lies in `entries`, apart from the bytes in `tiles`, so that a hit rewrites little. */
const OffstageTileStore = class {
  /** @type {IDBDatabase | undefined} */
  database;

  /**
   * @param {string} name
   * @param {{entries: number, bytes: number}} limit
   */
  constructor(name, limit) {
    this.name = name;
    this.limit = limit;
  }

  async connect() {
    if (this.database) return this.database;
    const opening = indexedDB.open(this.name, 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("tiles");
      opening.result.createObjectStore("entries").createIndex("used", "used");
      opening.result.createObjectStore("totals").put({ entries: 0, bytes: 0, clock: 0 }, 0);
    };
    const database = await offstageAnswerTo(opening);
    // The page, or its user, may delete the database at any time.
    database.onclose = database.onversionchange = () => {
      database.close();
      this.database = undefined;
    };
    return (this.database = database);
  }

  /**
   * @param {string} store
   * @param {IDBValidKey} key
   */
  async get(store, key) {
    const database = await this.connect();
    return offstageAnswerTo(database.transaction(store).objectStore(store).get(key));
  }

  /** @returns {Promise<OffstageTotals>} */
  async size() {
    const { entries, bytes, clock } = await this.get("totals", 0);
    return { entries: Number(entries), bytes: Number(bytes), clock };
  }

  /** @param {OffstageBytes} index */
  async read(index) {
    const row = await this.get("tiles", index);
    return row === undefined || row instanceof Uint8Array ? row : new Uint8Array();
  }

  /**
   * The app's own storage comes first, so the cache takes at most half of the quota that it leaves.
   * @param {boolean} clear
   * @param {OffstageBytes[]} erased
   * @param {OffstageBytes[]} used
   * @param {[OffstageBytes, OffstageBytes][]} written
   */
  async commit(clear, erased, used, written) {
    const held = clear ? 0 : (await this.size()).bytes;
    // Only a secure context has an estimate.
    const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate()) ?? {};
    const share = Math.max(quota - usage + held, 0) / 2;
    const lowered = await this.get("totals", "lowered");
    const mostBytes = Math.min(
      this.limit.bytes,
      share,
      lowered?.until > Date.now() ? lowered.bytes : Infinity,
    );
    try {
      const fitting = written.filter(([, bytes]) => bytes.length <= mostBytes);
      return await this.change(clear, erased, used, fitting, mostBytes);
    } catch (error) {
      if (error instanceof DOMException && error.name === "QuotaExceededError") {
        await this.giveWay(held / 2);
      }
      throw error;
    }
  }

  /**
   * An estimate may be far too high. Deleting the database needs no room, as evicting does. The
   * lower limit holds for a day, for other pages and later visits too.
   * @param {number} bytes
   */
  async giveWay(bytes) {
    await offstageAnswerTo(indexedDB.deleteDatabase(this.name));
    const totals = (await this.connect()).transaction("totals", "readwrite").objectStore("totals");
    await offstageAnswerTo(totals.put({ bytes, until: Date.now() + 86_400_000 }, "lowered"));
  }

  /**
   * In one transaction.
   * @param {boolean} clear
   * @param {OffstageBytes[]} erased
   * @param {OffstageBytes[]} used
   * @param {[OffstageBytes, OffstageBytes][]} written
   * @param {number} mostBytes
   */
  async change(clear, erased, used, written, mostBytes) {
    const names = ["tiles", "entries", "totals"];
    const database = await this.connect();
    const transaction = database.transaction(names, "readwrite", { durability: "relaxed" });
    const [tiles, entries, totals] = names.map((name) => transaction.objectStore(name));
    const ended = new Promise(
      (resolve) => (transaction.oncomplete = transaction.onabort = resolve),
    );
    /** @type {OffstageTotals} */
    const now = { entries: 0, bytes: 0, clock: 0 };

    /** @param {IDBValidKey} index */
    const erase = async (index) => {
      const entry = await offstageAnswerTo(entries.get(index));
      if (entry === undefined) return;
      now.entries -= 1;
      now.bytes -= entry.size;
      entries.delete(index);
      tiles.delete(index);
    };

    try {
      if (clear) for (const store of [tiles, entries]) store.clear();
      else Object.assign(now, await offstageAnswerTo(totals.get(0)));
      for (const index of erased) await erase(index);
      for (const index of used) {
        const entry = await offstageAnswerTo(entries.get(index));
        if (entry !== undefined) entries.put({ ...entry, used: ++now.clock }, index);
      }
      for (const [index, bytes] of written) {
        await erase(index);
        now.entries += 1;
        now.bytes += bytes.length;
        entries.put({ size: bytes.length, used: ++now.clock }, index);
        tiles.put(bytes, index);
      }
      while (now.entries > this.limit.entries || now.bytes > mostBytes) {
        const oldest = await offstageAnswerTo(entries.index("used").openKeyCursor());
        if (!oldest) throw new Error(`the totals of the database "${this.name}" are wrong`);
        await erase(oldest.primaryKey);
      }
      totals.put(now, 0);
    } catch (error) {
      if (!transaction.error) transaction.abort();
      throw transaction.error ?? error;
    }
    await ended;
    if (transaction.error) throw transaction.error;
    return now;
  }
};

addToLibrary({
  $offstageAnswerTo: offstageAnswerTo,
  $OffstageTileStore__deps: ["$offstageAnswerTo"],
  $OffstageTileStore: OffstageTileStore,

  offstage_tile_store__deps: ["$Emval", "$OffstageTileStore"],
  offstage_tile_store: (name, entries, bytes) =>
    Emval.toHandle(new OffstageTileStore(UTF8ToString(name), { entries, bytes })),
});
