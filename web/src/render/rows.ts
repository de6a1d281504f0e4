import { allowProxies } from "../proxies.js";
import type { Descriptor, RowFormat } from "./protocol.js";

export interface Lanes {
  f32: Float32Array<ArrayBuffer>;
  u32: Uint32Array<ArrayBuffer>;
  i32: Int32Array<ArrayBuffer>;
}

/** Your own copy of an array. Frames see nothing of it until you publish. */
export interface Rows<Format extends RowFormat = RowFormat> {
  readonly name: string;
  readonly format: Format;
  /** Bytes in a row. */
  readonly stride: number;
  /** How many rows there are. */
  readonly length: number;
  /**
   * The lanes of those rows, by default up to the end, which it marks for the next `publish`. Ask
   * again after each `publish`, and after the array has grown.
   */
  write(first?: number, count?: number): Lanes[Format];
  /** The same, with no mark. */
  read(first?: number, count?: number): Readonly<Lanes[Format]>;
}

const arrayTypes = { f32: Float32Array, u32: Uint32Array, i32: Int32Array };

class RowSet {
  isEmpty = true;
  #flags = new Uint8Array();

  /** Makes room for this many. One more is never set, so that each run has an end. */
  reserve(rows: number): void {
    const flags = new Uint8Array(rows + 1);
    flags.set(this.#flags);
    this.#flags = flags;
  }

  add(first: number, end: number): void {
    this.isEmpty &&= first === end;
    this.#flags.fill(1, first, end);
  }

  clear(): void {
    if (!this.isEmpty) this.#flags.fill(0);
    this.isEmpty = true;
  }

  forEachRun(visit: (first: number, end: number) => void): void {
    if (this.isEmpty) return;
    for (let first, end = 0; (first = this.#flags.indexOf(1, end)) >= 0;) {
      visit(first, (end = this.#flags.indexOf(0, first)));
    }
  }
}

/** @internal */
export class OwnRows implements Rows {
  readonly name: string;
  readonly format: RowFormat;
  readonly stride: number;
  readonly key: number;
  length = 0;
  /** The count of rows of each live object, by its id. */
  readonly objects = new Map<number, number>();
  readonly written = new RowSet();
  /** Those of the last publication. */
  readonly posted = new RowSet();
  bytes = new Uint8Array();
  #lanes: Lanes[RowFormat] = new Float32Array();

  constructor({ name, format, stride, key }: Descriptor) {
    this.name = name;
    this.format = format;
    this.stride = stride;
    this.key = key;
    allowProxies(this, "Rows");
  }

  /** Its room doubles, since objects make an array grow a row at a time. */
  grow(rows: number): void {
    if (rows * this.stride > this.bytes.length) {
      const room = Math.max(rows, 2 * this.length);
      const bytes = new Uint8Array(room * this.stride);
      bytes.set(this.bytes);
      this.bytes = bytes;
      this.#lanes = new arrayTypes[this.format](bytes.buffer);
      this.written.reserve(room);
      this.posted.reserve(room);
    }
    this.length = rows;
  }

  read(first = 0, count = this.length - first): Lanes[RowFormat] {
    if (first >>> 0 !== first || count >>> 0 !== count || first + count > this.length) {
      const array = `${JSON.stringify(this.name)}, which has ${this.length}`;
      throw new RangeError(`there are not ${count} rows from row ${first} on in ${array}`);
    }
    const lanes = this.stride / 4;
    return this.#lanes.subarray(first * lanes, (first + count) * lanes);
  }

  write(first = 0, count = this.length - first): Lanes[RowFormat] {
    const lanes = this.read(first, count);
    this.written.add(first, first + count);
    return lanes;
  }
}
