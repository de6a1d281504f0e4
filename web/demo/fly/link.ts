// Passes the flight's calls on to the render worker. Bytes are views of the module's memory, and
// good only during the call.

import type { Renderer, RowFormat, Rows, RowsSpec } from "offstage/render";

import { messageOf } from "../stage.js";

export class Link {
  readonly #specs: RowsSpec[] = [];
  readonly #arrays = new Map<string, Rows>();

  constructor(
    readonly renderer: Renderer,
    readonly settle: (ticket: number, fault: string) => void,
  ) {}

  declare(name: string, rows: number, stride: number, format: RowFormat): void {
    this.#specs.push({ name, rows, stride, format });
  }

  show(ticket: number, graph: string): void {
    const show = async (): Promise<void> => {
      for (const spec of this.#specs) {
        this.#arrays.set(spec.name, await this.renderer.createRows(spec));
      }
      await this.renderer.switchTo(await this.renderer.compile(graph));
    };
    this.#answer(ticket, show());
  }

  write(name: string, bytes: Uint8Array): void {
    const array = this.#arrays.get(name)!;
    const { buffer, byteOffset } = array.write(0, bytes.length / array.stride);
    new Uint8Array(buffer, byteOffset).set(bytes);
  }

  publish(): void {
    this.renderer.publish();
  }

  upload(ticket: number, name: string, texels: Uint8Array, ...place: number[]): void {
    const [width = 0, height = 0, x, y, layer] = place;
    this.#answer(ticket, this.renderer.uploadTexels(name, texels, { width, height, x, y, layer }));
  }

  #answer(ticket: number, request: Promise<void>): void {
    request.then(
      () => this.settle(ticket, ""),
      (error: unknown) => this.settle(ticket, messageOf(error)),
    );
  }
}
