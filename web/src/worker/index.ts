/**
 * Defines TypeScript tasks, and serves them. It loads no WebAssembly.
 * @experimental
 * @module offstage/worker
 */

import { offstageOnHello, offstageParent } from "../../../libs/core/js/common/hello.js";
import type {
  AnyEvent,
  AnyTask,
  CppWorker,
  EventDefinition,
  TaskDefinition,
} from "../definition.js";
import { describe } from "../error.js";
import type { WorkerLike } from "../module.js";
import { refuseOthers } from "../unknown_options.js";
import { Host } from "./host.js";

export type { Context, EventDefinition, TaskDefinition } from "../definition.js";
export { transfer } from "../transfer.js";

/** A task, an event, or all the exports of a C++ `NAME.worker.js`. */
export type Served = AnyTask | AnyEvent | CppWorker;

function checkName(name: unknown, version: unknown): void {
  if (typeof name !== "string" || name === "")
    throw new TypeError(`the name must be a string that is not empty, not ${describe(name)}`);
  if (typeof version !== "number" || (version | 0) !== version || version < 0)
    throw new TypeError(`${name}: the version must be a whole number, not ${describe(version)}`);
}

/** The types of the request and the response are those of `run`. */
export function defineTask<const Name extends string, Request, Response, State = undefined>(
  task: TaskDefinition<Name, Request, Response, State>,
): TaskDefinition<Name, Request, Response, State> {
  const { name, version, run, state, ...others } = task;
  refuseOthers(others, "name, version, run and state");
  checkName(name, version);
  if (typeof run !== "function" || (state !== undefined && typeof state !== "function"))
    throw new TypeError(`${name}: run must be a function, and so must state if there is one`);
  return task;
}

/** Something that a service may `emit`: `defineEvent<"level.built", Wall>({ name, version })`. */
export function defineEvent<Name extends string, Value>({
  name,
  version,
}: {
  name: Name;
  version: number;
}): EventDefinition<Name, Value> {
  checkName(name, version);
  return { name, version, isEvent: true };
}

/** Call it in a worker's script. With a `port`, it serves the pool at that port's far end. */
export function serve(list: readonly Served[], port?: WorkerLike): void {
  const endpoint = (port as OffstageEndpoint | undefined) ?? offstageParent();
  if (!endpoint)
    throw new Error("serve belongs in a worker's script. To run tasks here, give the pool inline");
  const host = new Host(list);
  if (!offstageOnHello(endpoint, () => host.start(endpoint, !port))) {
    throw new Error(
      "this worker is being served already. Call serve once, and if the script imports a C++ worker, before any await",
    );
  }
  endpoint.postMessage({ hello: true }, []);
}

/** For unit tests: `{ worker: inline(tasks) }` runs them on this thread. Values are still cloned. */
export function inline(list: readonly Served[]): () => WorkerLike {
  const start = (): WorkerLike => {
    const { port1, port2 } = new MessageChannel();
    serve(list, port2);
    // Otherwise Node would never exit.
    port2.addEventListener("message", () => queueMicrotask(() => Object(port2).unref?.()), {
      once: true,
    });
    return port1;
  };
  return Object.assign(start, { isInline: true });
}
