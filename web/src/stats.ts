import { takeNumber, takeText, wasm } from "./core.js";

/** The median and the 99th percentile, each within about 3%. They are 0 with no samples. */
export interface Spread {
  p50: number;
  p99: number;
}

export interface Counts {
  completed: number;
  failed: number;
  /** By their callers, or by `terminate`. */
  canceled: number;
}

/** One task's share. Its timings cover the pool's whole life. */
export interface TaskStats extends Counts {
  name: string;
  queueMs: Spread;
  runMs: Spread;
}

export interface Stats extends Counts {
  workers: number;
  idle: number;
  queued: number;
  /** Jobs that workers hold. */
  active: number;
  /** From `run` to dispatch: the mean of the latest 64 jobs. */
  averageQueueMs: number;
  /** From dispatch to the reply's arrival: the mean of the latest 64 successes. */
  averageRunMs: number;
  longestQueueMs: number;
  /** Sorted by name. */
  tasks: TaskStats[];
}

const takeCounts = (): Counts => ({
  completed: takeNumber(),
  failed: takeNumber(),
  canceled: takeNumber(),
});
const takeSpread = (): Spread => ({ p50: takeNumber(), p99: takeNumber() });

export function statsOf(client: number): Stats {
  wasm._client_stats(client);
  return {
    workers: takeNumber(),
    idle: takeNumber(),
    queued: takeNumber(),
    active: takeNumber(),
    ...takeCounts(),
    averageQueueMs: takeNumber(),
    averageRunMs: takeNumber(),
    longestQueueMs: takeNumber(),
    tasks: Array.from({ length: takeNumber() }, () => ({
      name: takeText(),
      ...takeCounts(),
      queueMs: takeSpread(),
      runMs: takeSpread(),
    })),
  };
}
