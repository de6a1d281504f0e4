// What passes between a worker and its owner.

/** A Worker, a MessagePort or a worker's global scope, from a browser or from Node. */
interface OffstageEndpoint {
  postMessage(data: OffstagePosted, transfer: unknown): void;
  on?(event: string, listener: (value: unknown) => void): void;
  onmessage?: ((event: MessageEvent) => void) | null;
  onmessageerror?: ((event: MessageEvent) => void) | null;
  onerror?: ((event: ErrorEvent) => void) | null;
  addEventListener?(event: "message", listener: (event: Event) => void): void;
  removeEventListener?(event: "message", listener: (event: Event) => void): void;
  /** Of one of ours: delivers what has arrived, with no turn of the event loop. */
  poll?(): void;
  start?(): void;
  unref?(): void;
  terminate?(): void;
  close?(): void;
}

type OffstageSource = string | URL | ((index: number) => string | URL | OffstageEndpoint);
type OffstageThrown = { job: number; error: unknown };
type OffstageOwner = { worker: OffstageSource; onThrown(thrown: OffstageThrown): void };
type OffstageTripwire = string | Int32Array;

/** All that a worker and its owner post to each other; see docs/wire.md. */
interface OffstagePosted {
  envelopes?: ArrayBuffer | string;
  brief?: boolean;
  cargo?: unknown[];
  prompt?: boolean;
  held?: number;
  tripwire?: { job: number; signal: number; wire: OffstageTripwire };
  thrown?: OffstageThrown;
  hello?: true;
  loading?: string;
  died?: string;
}
