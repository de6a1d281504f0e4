// What flight.cpp gives.
declare module "*/generated/flight.js" {
  export interface FlightOptions {
    workerUrl: string;
    seed: string;
    /** "auto", "cpu" or "gpu". */
    producer: string;
    multisample: boolean;
  }

  export type Controls = Record<"forward" | "right" | "up" | "turnRight" | "lookUp", number>;

  export interface Status {
    /** Empty unless it has failed. */
    fault: string;
    booted: boolean;
    world: string;
    altitude: number;
    settled: boolean;
    producer: string;
    level: number;
    drawn: number;
    pending: number;
    workers: string;
  }

  export interface Flight {
    settle(ticket: number, fault: string): void;
    nextWorld(): void;
    frame(step: number, width: number, height: number, controls: Controls): void;
    /** In the last frame. It may take longer than the frame did. */
    countHoles(): number;
    status(): Status;
  }

  export default function createModule(): Promise<{
    Flight: new (link: object, options: FlightOptions) => Flight;
  }>;
}

declare module "*?worker&url" {
  const url: string;
  export default url;
}
