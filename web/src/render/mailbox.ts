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
    // The slot that this one replaces may never be taken, so this one then carries its rows too.
    // If it is taken meanwhile, they must not come again, over what shaders have written since.
    let control = Atomics.load(this.#words, 0);
    let isPosted = false;
    if (control & fresh) {
      this.#fillSlot(arrays);
      isPosted = Atomics.compareExchange(this.#words, 0, control, this.#held | fresh) === control;
    }
    if (!isPosted) {
      for (const { posted } of arrays) posted.clear();
      this.#fillSlot(arrays);
      control = Atomics.exchange(this.#words, 0, this.#held | fresh);
    }
    this.#held = control & slotBits;
    for (const { written } of arrays) written.clear();
  }

  /** Adds the written rows to the posted ones, and copies those. */
  #fillSlot(arrays: readonly OwnRows[]): void {
    const words = this.#words;
    let at = controlBytes + this.#held * this.#slotBytes;
    for (const { key, stride, bytes, written, posted } of arrays) {
      written.forEachRun((first, end) => posted.add(first, end));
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
  }
}
