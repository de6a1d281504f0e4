import { bytesOf } from "./cargo.js";
import { wasm } from "./core.js";
import { classOf, Misfit } from "./error.js";
import type { Shape } from "./module.js";
import { allowProxies, deepCopy } from "./proxies.js";
import { givenUp } from "./transfer.js";

/** A large input that each worker is sent once. It holds the value as it was when it was shared. */
export interface Shared<T> {
  /** Frees its copies sooner than the garbage collector would. Open jobs are not affected. */
  release(): void;
  /** Never set: it carries the type. */
  readonly valueType?: T;
}

/** What a field of type `Shared<T>` takes. A plain value is sent whole, each time. */
export type Shareable<T> = Shared<T> | T | null;

type Encodings = Map<Shape, number>;

function drop(encodings: Encodings): void {
  for (const pointer of encodings.values()) wasm._shared_delete(pointer);
  encodings.clear();
}

const unreachable = new FinalizationRegistry(drop);

function copyOf(part: object): unknown {
  if (part instanceof SharedValue) return part;
  if (!ArrayBuffer.isView(part)) return structuredClone(part);
  // A clone would copy all of the view's buffer, or none of one that is shared memory.
  return new (Reflect.get(globalThis, classOf(part)))(bytesOf(part).slice().buffer);
}

/** Copies `value`, but for its marked arrays, which it takes once all the rest has been read. */
function snapshotOf<T>(value: T, shapes: readonly Shape[]): T {
  const fields = shapes.flatMap((shape) => (shape.kind === "record" ? shape.fields : []));
  const wanted = new Set(fields.map(({ name }) => name));
  const marked = new Map<object, Transferable>();
  const copy = deepCopy(
    value,
    (part) => {
      const memory = givenUp(part);
      if (!memory) return copyOf(part);
      marked.set(part, memory);
      return part;
    },
    wanted,
  );
  if (marked.size === 0) return copy;
  const parts = new Map([...marked.keys()].map((part, index) => [part, index]));
  const taken = structuredClone([...marked.keys()], { transfer: [...new Set(marked.values())] });
  return deepCopy(copy, (part) => taken[parts.get(part) ?? -1] ?? part, wanted);
}

/** @internal */
export class SharedValue<T> implements Shared<T> {
  /** Its C++ type is not known until a request holds it. */
  #value: T | undefined;
  /** One for each type that it has been sent as. */
  readonly #encodings: Encodings = new Map();

  /** `shapes` name the fields that a request may come to read. */
  constructor(value: T, shapes: readonly Shape[]) {
    this.#value = snapshotOf(value, shapes);
    unreachable.register(this, this.#encodings);
    allowProxies(this, "Shared");
  }

  release(): void {
    this.#value = undefined;
    drop(this.#encodings);
  }

  encodedAs(shape: Shape, encode: (value: T) => number): number {
    if (this.#value === undefined) throw new Misfit("the shared value has been released");
    let pointer = this.#encodings.get(shape);
    if (pointer === undefined)
      this.#encodings.set(shape, (pointer = wasm._shared_new(encode(this.#value))));
    return pointer;
  }
}
