// What the client and the worker say to each other: docs/render-protocol.md.

export type RowFormat = "f32" | "u32" | "i32";

export interface RowsSpec<Format extends RowFormat = RowFormat> {
  name: string;
  rows: number;
  /** Bytes in a row: a multiple of 16. */
  stride: number;
  format: Format;
}

export interface Descriptor extends RowsSpec {
  offset: number;
  bytes: number;
  key: number;
}

export interface Started {
  buffer: SharedArrayBuffer;
  rows: [signals: Descriptor];
  adapter: string;
  software: boolean;
  features: string[];
  mailbox: { offset: number; slotBytes: number };
}

export interface Size {
  width: number;
  height: number;
}

/** Opaque 8-bit RGBA, from the top row down. */
export interface Picture extends Size {
  data: Uint8Array<ArrayBuffer>;
}

/** Where in a texture an upload goes. Each is 0 by default. */
export interface Place {
  mipLevel?: number;
  layer?: number;
  x?: number;
  y?: number;
}

/** The clock of the frame loop. Times are in seconds. */
export interface Signals {
  deltaTime: number;
  frameCount: number;
  elapsedTime: number;
  targetFps: number;
}

/** The GPU's time for one frame. */
export interface Profile {
  frame: number;
  passes: { name: string; milliseconds: number }[];
  milliseconds: number;
  readbackMilliseconds: number;
  adapter: string;
  canvas: Size;
}

/** The device was lost, or is back. What only shaders had written is gone. */
export interface DeviceChange {
  lost: boolean;
  reason: string;
}

/** Totals since the start. Those from `pipelines` on count what was made rather than reused. */
export interface Counters {
  frames: number;
  failedFrames: number;
  frameMilliseconds: number;
  uploadedBytes: number;
  buildsInFrame: number;
  pipelines: number;
  buffers: number;
  textures: number;
  bindings: number;
  bundles: number;
}

export type Message =
  | { type?: undefined; request: number; result?: unknown; error?: string; detail?: string }
  | { type: "profile"; stats: Profile }
  | ({ type: "device" } & DeviceChange);
