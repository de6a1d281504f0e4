import { wasm } from "./core.js";
import { Misfit } from "./error.js";

/** As the C++ has it, less room for the envelope. */
const mostBytes = 2 ** 30 - 2 ** 16;

/** The buffers and handles of one payload. None is detached until all of it has been accepted. */
export class Cargo {
  readonly #items: unknown[] = [];
  readonly #buffers = new Set<ArrayBuffer>();
  #bytes = 0;

  /** If `mayMove`, a view of a whole ArrayBuffer gives it up. Any other is copied. */
  addBytes(view: ArrayBufferView, mayMove: boolean): number {
    const { buffer, byteOffset, byteLength } = view;
    if ((this.#bytes += byteLength) > mostBytes)
      throw new Misfit("the request is larger than 1 GiB");
    const bytes = attached(() => new Uint8Array(buffer, byteOffset, byteLength));
    const moves =
      mayMove &&
      buffer instanceof ArrayBuffer &&
      byteLength > 0 &&
      byteLength === buffer.byteLength &&
      !this.#buffers.has(buffer);
    const taken = moves ? buffer : bytes.slice().buffer;
    this.#buffers.add(taken);
    return this.addObject(taken);
  }

  addObject(object: unknown): number {
    return this.#items.push(object) - 1;
  }

  attachTo(payload: number): void {
    if (this.#items.length === 0) return;
    for (const item of wasm.offstageTakeOver(this.#items))
      wasm._payload_attach(payload, wasm.Emval.toHandle(item));
  }
}

/** A detached buffer looks empty, but no view of it can be made. */
export function attached<T>(makeView: () => T): T {
  try {
    return makeView();
  } catch {
    throw new Misfit(
      "the array is detached, since an earlier job took its memory: pass a copy, or share() it",
    );
  }
}
