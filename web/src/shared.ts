import { wasm } from "./core.js";
import { Misfit } from "./error.js";
import type { Shape } from "./module.js";

type Encodings = Map<Shape, number>;

function drop(encodings: Encodings): void {
  for (const pointer of encodings.values()) wasm._shared_delete(pointer);
  encodings.clear();
}

const unreachable = new FinalizationRegistry(drop);

/**
 * A large input that each worker is sent once. It is copied when a request first holds it, so do not
 * change it before then; later changes are not seen. Nothing in it is detached.
 */
export class Shared<T> {
  #value: T | undefined;
  /** One for each type that it has been sent as. */
  readonly #encodings: Encodings = new Map();

  /** @internal */
  constructor(value: T) {
    this.#value = value;
    unreachable.register(this, this.#encodings);
  }

  /** Frees its copies sooner than the garbage collector would. Open jobs are not affected. */
  release(): void {
    this.#value = undefined;
    drop(this.#encodings);
  }

  /** @internal */
  encodedAs(shape: Shape, encode: (value: T) => number): number {
    if (this.#value === undefined) throw new Misfit("the shared value has been released");
    let pointer = this.#encodings.get(shape);
    if (pointer === undefined)
      this.#encodings.set(shape, (pointer = wasm._shared_new(encode(this.#value))));
    return pointer;
  }

  /** @internal */
  get [Symbol.toStringTag](): string {
    return "Shared";
  }

  /** Never set: it carries the type. */
  declare readonly valueType?: T;
}

/** What a field of type `Shared<T>` takes. A plain value is sent whole, each time. */
export type Shareable<T> = Shared<T> | T | null;
