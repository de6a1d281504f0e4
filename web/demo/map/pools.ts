// The two places where the work can run. Nothing else on the page tells them apart.

import { createPool, type Pool } from "offstage";

import painter, { type Tasks } from "../generated/painter.js";

export type Mode = "workers" | "main";
export type Painters = Pool<Tasks>;

export async function openPool(mode: Mode, workers: number | undefined): Promise<Painters> {
  if (mode === "workers") return createPool(painter, { workers });

  // The worker's own module, loaded into the page, serves the far end of a channel.
  const { serve } = await import("../generated/painter.worker.js");
  const worker = (): MessagePort => {
    const { port1, port2 } = new MessageChannel();
    serve(port2);
    return port1;
  };
  return createPool(painter, { workers: 1, worker });
}
