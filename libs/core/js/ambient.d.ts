// What the scripts in this folder share with each other, with Emscripten and with the C++.

/** A Worker, a MessagePort or a worker's global scope, from a browser or from Node. */
interface OffstageEndpoint {
  postMessage(data: OffstagePosted, transfer: unknown): void;
  on?(event: string, listener: (value: unknown) => void): void;
  onmessage?: ((event: MessageEvent) => void) | null;
  onmessageerror?: ((event: MessageEvent) => void) | null;
  onerror?: ((event: ErrorEvent) => void) | null;
  addEventListener?(event: "message", listener: (event: Event) => void): void;
  start?(): void;
  unref?(): void;
  terminate?(): void;
  close?(): void;
}

type OffstageSource = string | URL | ((index: number) => string | URL | OffstageEndpoint);
type OffstageTripwire = string | Int32Array;

/** All that a worker and its owner post to each other; see docs/wire.md. */
interface OffstagePosted {
  envelopes?: ArrayBuffer;
  cargo?: unknown[];
  prompt?: boolean;
  tripwire?: { job: number; signal: number; wire: OffstageTripwire };
  hello?: true;
  died?: string;
}

/** C++ passes numbers alone. Keys that start with $ or have __ are Emscripten's own syntax. */
declare function addToLibrary<Key extends string>(library: {
  [K in Key]: K extends `$${string}` | `${string}__${string}`
    ? unknown
    : (...numbers: number[]) => unknown;
}): void;
declare const ASYNCIFY: number;
declare const HEAPU8: Uint8Array<ArrayBuffer>;
declare const Emval: {
  toHandle(value: unknown): number;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- the C++ knows which it is
  toValue(handle: number): any;
};
declare const Module: {
  endpoint: OffstageEndpoint;
  server: unknown;
  words: string[];
  abortReason?: string;
  wasmBinary: Uint8Array;
  writeStackCookie(): void;
  onRuntimeInitialized(): void;
  onAbort(what: unknown): void;
};
declare const readyPromise: Promise<unknown>;
declare class ExitStatus {
  message: string;
}
declare function createModule(module: Partial<typeof Module>): Promise<unknown>;
declare function writeStackCookie(): void;
declare function findWasmBinary(): string;
declare function stringToUTF8OnStack(text: string): number;
declare function UTF8ToString(text: number, size?: number): string;
declare function stackSave(): number;
declare function stackRestore(stack: number): void;

declare function _offstage_alarm_rang(alarm: number): void;
declare function _offstage_port_died(port: number, reason: number): void;
declare function _offstage_port_signal(port: number, job: number, signal: number): number;
declare function _offstage_port_turn(port: number): void;
declare function _offstage_promise_settled(settlement: number, value: number, reason: number): void;
declare function _offstage_server_receive(): void;
declare function _offstage_server_run(mayKeepReplies: boolean): number;
