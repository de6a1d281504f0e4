import type { Started } from "./protocol.js";
import type { OwnRows } from "./rows.js";

const controlBytes = 64;
const headerBytes = 12;
const slotBits = 3;
const fresh = 4;

/**
 * The client's end of the triple buffer in docs/render-protocol.md#publishing.
 * @internal
 */
export class Mailbox {
  readonly #words: Uint32Array;
  readonly #bytes: Uint8Array;
  readonly #slotBytes: number;
  #held = 0;

  constructor({ buffer, mailbox: { offset, slotBytes } }: Started) {
    this.#bytes = new Uint8Array(buffer, offset, controlBytes + 3 * slotBytes);
    this.#words = new Uint32Array(buffer, offset, this.#bytes.length / 4);
    this.#slotBytes = slotBytes;
  }

  publish(arrays: readonly OwnRows[]): void {
    if (arrays.every(({ written }) => written.isEmpty)) return;
    const words = this.#words;
    // The slot that this one replaces may never be taken, so this one then carries its rows too.
    const carriesOver = (Atomics.load(words, 0) & fresh) !== 0;
    let at = controlBytes + this.#held * this.#slotBytes;
    for (const { key, stride, bytes, written, posted } of arrays) {
      if (!carriesOver) posted.clear();
      written.forEachRun((first, end) => posted.add(first, end));
      written.clear();
      posted.forEachRun((first, end) => {
        const change = bytes.subarray(first * stride, end * stride);
        words[at / 4] = key;
        words[at / 4 + 1] = change.byteOffset;
        words[at / 4 + 2] = change.length;
        this.#bytes.set(change, at + headerBytes);
        at += headerBytes + change.length;
      });
    }
    this.#bytes.fill(0, at, at + headerBytes);
    this.#held = Atomics.exchange(words, 0, this.#held | fresh) & slotBits;
  }
}
