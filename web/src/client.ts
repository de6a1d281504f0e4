import { Connection } from "./connection.js";
import { loadCore, unknownName } from "./core.js";
import type { Job, JobOptions, RequestOptions } from "./job.js";
import type { PoolModule, ServiceModule, TaskEntry, TaskTypes, WorkerModule } from "./module.js";
import {
  jobRules,
  type PoolOptions,
  poolRules,
  readOptions,
  requestRules,
  type Rules,
  type ServiceOptions,
  serviceRules,
} from "./options.js";
import { allowProxies } from "./proxies.js";
import { type Shared, SharedValue } from "./shared.js";
import type { Stats } from "./stats.js";

const noOptions: JobOptions = {};

/** What a Pool and a Service have in common. */
export abstract class Client<Tasks extends TaskTypes, Options extends RequestOptions> {
  /** @internal */
  protected readonly connection: Connection;
  readonly #rules: Rules;

  /** @internal */
  constructor(connection: Connection, rules: Rules, tag: string) {
    this.connection = connection;
    this.#rules = rules;
    allowProxies(this, tag);
  }

  /** Copies the request before it returns, but for the arrays that are marked with `transfer`. */
  run<Name extends keyof Tasks & string>(
    task: Name,
    request: Tasks[Name]["request"],
    options?: Options,
  ): Job<Tasks[Name]["response"]> {
    const read = options ? readOptions(options, this.#rules) : noOptions;
    return this.connection.run(task, request, read);
  }

  /** Copies a large input, so that each worker is sent it once. Any pool or service may use it. */
  share<T>(value: T): Shared<T> {
    return new SharedValue(value, this.connection.shapes);
  }

  /** False after `terminate`, or once there is no worker and none will come. */
  get available(): boolean {
    return this.connection.available;
  }

  stats(): Stats {
    return this.connection.stats();
  }

  /** `workers  8w · 0 active · 0 queued · 25 done · q 9.2ms · run 11.3ms` */
  overlayLine(): string {
    return this.connection.overlayLine();
  }

  /** JSON that Perfetto opens. It needs the option `trace`, and takes a while: not for a frame. */
  trace(): string {
    return this.connection.trace();
  }

  /** Ends the workers. Open jobs and later ones reject as `terminated`. */
  terminate(): void {
    this.connection.terminate();
  }
}

/** Runs stateless tasks on interchangeable workers. */
export class Pool<Tasks extends TaskTypes> extends Client<Tasks, JobOptions> {
  /** The depth of the queue. */
  get queued(): number {
    return this.connection.queued;
  }
}

/** One stateful worker, which handles requests in order. It is not replaced if it dies. */
export class Service<Tasks extends TaskTypes, Events> extends Client<Tasks, RequestOptions> {
  readonly #callbacks = new Map<string, Set<(event: never) => void>>();

  /** @internal */
  constructor(connection: Connection, events: readonly TaskEntry[]) {
    super(connection, requestRules, "Service");
    for (const event of events) {
      const callbacks = new Set<(event: unknown) => void>();
      this.#callbacks.set(event.name, callbacks);
      connection.subscribe(event, callbacks);
    }
  }

  /** `callback` gets each event of this name, until the function that this returns is called. */
  on<Name extends keyof Events & string>(
    event: Name,
    callback: (event: Events[Name]) => void,
  ): () => void {
    const callbacks = this.#callbacks.get(event);
    if (!callbacks)
      throw new TypeError(unknownName("event", String(event), [...this.#callbacks.keys()]));
    callbacks.add(callback);
    return () => void callbacks.delete(callback);
  }

  /** Advises the service to wrap up the requests so far, and no later one. They still get replies. */
  interrupt(): void {
    this.connection.interrupt();
  }
}

async function connect(
  module: WorkerModule<TaskTypes>,
  role: string,
  options: PoolOptions,
  rules: Rules,
): Promise<Connection> {
  const format: unknown = module?.format;
  if (format === undefined)
    throw new TypeError("expected the default export of a NAME.js that offstage_web_worker wrote");
  if (format !== 1) throw new TypeError("this module was built with a later release of offstage");
  if (module.role !== role)
    throw new TypeError(`this module serves a ${module.role}, not a ${role}`);
  await loadCore();
  return new Connection(module, readOptions(options, rules));
}

/** Resolves once the pool's own code has loaded. Jobs then queue until a worker is ready. */
export async function createPool<Tasks extends TaskTypes>(
  module: PoolModule<Tasks>,
  options: PoolOptions = {},
): Promise<Pool<Tasks>> {
  return new Pool(await connect(module, "pool", options, poolRules), jobRules, "Pool");
}

export async function createService<Tasks extends TaskTypes, Events>(
  module: ServiceModule<Tasks, Events>,
  options: ServiceOptions = {},
): Promise<Service<Tasks, Events>> {
  return new Service(await connect(module, "service", options, serviceRules), module.events);
}
