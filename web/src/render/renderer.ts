import { allowProxies } from "../proxies.js";
import { givenUp } from "../transfer.js";
import { startWorker } from "../start_worker.js";
import { refuseOthers } from "../unknown_options.js";
import { type Graph, toText } from "./graph.js";
import { Link, RenderError, type RenderEvents } from "./link.js";
import type * as Protocol from "./protocol.js";
import { Publisher } from "./publisher.js";
import { OwnRows, type Rows } from "./rows.js";

export interface RendererOptions {
  /** Room for all rows, 64 MiB by default. It never grows, and costs only what is used. */
  arenaBytes?: number;
  /** Draws only after a change. */
  onDemand?: boolean;
  /** Copies each frame, so that `readPicture` gives the one that was last shown. */
  keepPicture?: boolean;
  /**
   * Asks for a canvas that holds values above 1, for a display with high dynamic range.
   * @experimental
   */
  extendedRange?: boolean;
  /** Keeps to what every GPU has, so that a graph which needs more is refused on this one too. */
  baseline?: boolean;
  /** One that you have started from `offstage/render/worker`. It is the renderer's to end. */
  worker?: Worker;
}

/** Hands the canvas to a new worker for good. */
export async function createRenderer(
  target: HTMLCanvasElement | OffscreenCanvas,
  {
    arenaBytes = 64 << 20,
    onDemand,
    keepPicture,
    extendedRange,
    baseline,
    worker,
    ...others
  }: RendererOptions = {},
): Promise<Renderer> {
  refuseOthers(others, "arenaBytes, onDemand, keepPicture, extendedRange, baseline and worker");
  // Bundlers know a worker by exactly this form.
  worker ??= startWorker(
    () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
  );
  const link = new Link(worker);
  try {
    const canvas =
      "transferControlToOffscreen" in target ? target.transferControlToOffscreen() : target;
    const fields = {
      canvas,
      arenaBytes,
      onDemand,
      keepPicture,
      extendedRange,
      baseline,
      postRows: true,
    };
    return new Renderer(link, await link.request<Protocol.Started>("init", fields, [canvas]));
  } catch (error) {
    worker.terminate();
    throw error;
  }
}

/** Requests are served in order, between frames. One that fails rejects with a RenderError. */
export class Renderer {
  /** Name, type and backend. */
  readonly adapter: string;
  readonly software: boolean;
  /** WebGPU's optional features that are enabled, and the device's limits, by WebGPU's names. */
  readonly features: readonly string[];
  readonly limits: Readonly<Record<string, number>>;
  /** Whether the canvas holds values above 1. */
  readonly extendedRange: boolean;
  readonly #link: Link;
  readonly #publisher: Publisher;
  readonly #arrays = new Map<string, OwnRows>();

  /** @internal */
  constructor(link: Link, started: Protocol.Started) {
    this.adapter = started.adapter;
    this.software = started.software;
    this.features = started.features;
    this.limits = started.limits;
    this.extendedRange = started.extendedRange;
    this.#link = link;
    link.status = started.status;
    this.#publisher = new Publisher(link);
    globalThis.document?.addEventListener("visibilitychange", this.#followPage);
    if (globalThis.document?.hidden) this.#followPage();
    allowProxies(this, "Renderer");
  }

  /** Makes an array of zeros, or grows the one of that name and gives the same object. */
  async createRows<Format extends Protocol.RowFormat>(
    spec: Protocol.RowsSpec<Format>,
  ): Promise<Rows<Format>> {
    const made = await this.#grow("create-rows", spec);
    return made.array as Rows as Rows<Format>;
  }

  /** Fails while the array has objects, or the active graph uses it. */
  async deleteRows({ name }: Rows): Promise<void> {
    await this.#link.request("delete-rows", { name });
    const array = this.#arrays.get(name);
    if (array) this.#publisher.marked.delete(array);
    this.#arrays.delete(name);
  }

  /** Reserves a span of rows, growing the array if it must, and gives the first. */
  async allocateObject({ name }: Rows, count = 1): Promise<number> {
    const { array, id } = await this.#grow("allocate-object", { name, count });
    array.objects.set(id, count >>> 0);
    return id;
  }

  /** Zeroes that span for the next `publish`, and releases it. */
  async deleteObject({ name }: Rows, id: number): Promise<void> {
    const array = this.#arrays.get(name);
    const count = array?.objects.get(id >>> 0);
    if (count !== undefined) array?.write(id >>> 0, count).fill(0);
    array?.objects.delete(id >>> 0);
    await this.#link.request("delete-object", { name, id });
  }

  /** Uploads published rows again, over what shaders have written. */
  syncRows(rows: Rows, first = 0, count = rows.length - first): Promise<void> {
    return this.#link.request("sync-rows", { name: rows.name, first, count });
  }

  /**
   * Hands over every row that was written since the last call. A frame shows all of them or none,
   * and no later request is served before they arrive. It copies them, and never waits.
   */
  publish(): void {
    this.#publisher.publish();
  }

  /** Plans a graph, or the text of one, and stores it. Gives its id. */
  async compile(graph: Graph | string): Promise<string> {
    const serialized = typeof graph === "string" ? graph : toText(graph);
    return this.#link.request("compile-graph", { serialized });
  }

  /** The old graph draws until the new one is built, and stays if that fails. */
  switchTo(id: string): Promise<void> {
    return this.#link.request("switch-loadout", { id });
  }

  /** Compiles and switches, as one request. */
  async show(graph: Graph): Promise<void> {
    return this.#link.request("switch-loadout", { serialized: toText(graph) });
  }

  /** Forgets a stored graph. If it is active, it goes on drawing. */
  deleteGraph(id: string): Promise<void> {
    return this.#link.request("delete-graph", { id });
  }

  /** The plan of a stored graph, in Graphviz's language. */
  describeGraph(id: string): Promise<string> {
    return this.#link.request("describe-graph", { id });
  }

  /** For the texture that graphs declare under that name. It is copied, unless you `transfer` it. */
  uploadImage(name: string, image: ImageBitmap, place?: Protocol.Place): Promise<void> {
    const moving = givenUp(Object(image)) ? [image] : [];
    return this.#link.request("upload-texture", { ...place, name, image }, moving);
  }

  /**
   * Texels or blocks in the texture's own format, from the top row down and with no padding. They
   * are copied, unless you `transfer` them.
   */
  uploadTexels(
    name: string,
    texels: ArrayBufferView,
    region: Protocol.Size & Protocol.Place,
  ): Promise<void> {
    if (!ArrayBuffer.isView(texels))
      return Promise.reject(new TypeError("texels must be a typed array"));
    const bytes = new Uint8Array(texels.buffer, texels.byteOffset, texels.byteLength);
    // A message would copy the whole buffer that a view lies in.
    const data = givenUp(texels) ? bytes : bytes.slice();
    return this.#link.request("upload-texels", { ...region, name, data }, [data.buffer]);
  }

  /** Forgets the uploads. The texture keeps its contents until it is made again. */
  deleteTexture(name: string): Promise<void> {
    return this.#link.request("delete-texture", { name });
  }

  readPicture(): Promise<Protocol.Picture> {
    return this.#link.request("read-picture");
  }

  /** Bytes of a buffer of the active graph, by default up to its end. */
  async readBuffer(id: string, offset = 0, size = 0): Promise<ArrayBuffer> {
    const fields = { id, offset, size };
    return (await this.#link.request<Protocol.Picture>("read-buffer", fields)).data.buffer;
  }

  /** In pixels. The element's size on the page is left to its style. */
  resize(width: number, height: number): Promise<void> {
    return this.#link.request("resize", { width, height });
  }

  play(): Promise<void> {
    return this.#link.request("play");
  }

  pause(): Promise<void> {
    return this.#link.request("pause");
  }

  /** Caps the ticks. 0 removes the cap. */
  setFps(fps: number): Promise<void> {
    return this.#link.request("set-fps", { fps });
  }

  /** Lets the clock tick with nothing drawn. */
  skipRender(skip: boolean): void {
    this.#link.beforeRequest();
    this.#link.post("skip-render", { skip: Boolean(skip) });
  }

  /** Ticks once, even while paused, and settles when the GPU is done. Tells whether it drew. */
  drawFrame(): Promise<boolean> {
    return this.#link.request("draw-frame");
  }

  /** The worker's clock. Unless the page is isolated, it stands while this thread is busy. */
  signals(): Protocol.Signals {
    const [deltaTime = 0, frameCount = 0, elapsedTime = 0, targetFps = 0] = this.#link.status.clock;
    return { deltaTime, frameCount, elapsedTime, targetFps };
  }

  /** Starts or stops the `profile` events. Tells whether the device can give any. */
  setProfiler(enabled: boolean): Promise<boolean> {
    return this.#link.request("set-profiler", { enabled });
  }

  counters(): Promise<Protocol.Counters> {
    return this.#link.request("get-counters");
  }

  /** Gives the device up, so that you can test what follows. */
  loseDevice(): Promise<void> {
    return this.#link.request("lose-device");
  }

  /** Gives the function that ends the listening. */
  on<K extends keyof RenderEvents>(
    type: K,
    listener: (event: RenderEvents[K]) => void,
  ): () => void {
    return this.#link.on(type, listener);
  }

  /** Ends the worker. Open and later requests reject. */
  terminate(): void {
    globalThis.document?.removeEventListener("visibilitychange", this.#followPage);
    this.#link.close(new RenderError("TERMINATED", "the renderer was terminated"));
  }

  /** A worker's animation frames go on in a hidden tab. */
  readonly #followPage = (): void => {
    // It fails only when the worker has, which the `error` event tells.
    this.#link.request("set-visible", { visible: !document.hidden }).catch(() => {});
  };

  /** Nobody here writes to the arena, so the worker can copy and commit a move by itself. */
  async #grow(type: string, fields: object): Promise<{ array: OwnRows; id: number }> {
    type Reply = { rows: Protocol.Descriptor; id: number };
    const { rows, id } = await this.#link.request<Reply>(type, { ...fields, copy: true });
    const array = this.#arrays.get(rows.name) ?? new OwnRows(rows, this.#publisher.marked);
    this.#arrays.set(rows.name, array);
    array.grow(rows.rows);
    return { array, id };
  }
}
