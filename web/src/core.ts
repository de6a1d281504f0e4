// The one instance of the C++ pool that all clients share, and the way to and from it.

import createModule, { type Wasm } from "./core_wasm.js";

export const enum News {
  wake,
  log,
  value,
  error,
  canceled,
  progress,
}

/** Called from inside the C++, so it must not throw, nor run the user's code. */
export interface Listener {
  hear(news: News): void;
}

const listeners = new Map<number, Listener>();
let lastListener = 0;
let loading: Promise<void> | undefined;

/** Set once `loadCore` has resolved. @internal */
export let wasm: Wasm;

export function loadCore(): Promise<void> {
  return (loading ??= createModule({ tell: (id, news) => listeners.get(id)?.hear(news) }).then(
    (loaded) => void (wasm = loaded),
    (error: unknown) => {
      loading = undefined;
      throw error;
    },
  ));
}

export function listen(listener: Listener): number {
  // Kept within an int, for the C++.
  do lastListener = (lastListener + 1) & 0x3fffffff;
  while (listeners.has(lastListener));
  listeners.set(lastListener, listener);
  return lastListener;
}

export function stopListening(id: number): void {
  listeners.delete(id);
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Leaves the text where the next call of the C++ finds it, and gives its size. */
export function passText(text: string): number {
  if (text === "") return 0;
  const room = 3 * text.length;
  const at = wasm._text_room(room);
  return encoder.encodeInto(text, wasm.HEAPU8.subarray(at, at + room)).written;
}

export function tokenText(): string {
  const at = wasm._token_text();
  return decoder.decode(wasm.HEAPU8.subarray(at, at + wasm._token_text_size()));
}

export function takeText(): string {
  wasm._take_token();
  return tokenText();
}

export function takeNumber(): number {
  wasm._take_token();
  return wasm._token_number();
}

/** `unknown field "radus"; the nearest is "radius"`, where `what` is "field". */
export function unknownName(what: string, name: string, valid: readonly string[]): string {
  const words = wasm._payload_new();
  for (const word of [what, name, ...valid]) wasm._put_text(words, passText(word));
  wasm._suggest(words);
  return takeText();
}
