// Runs in the page.

export { assert } from "../../../node_modules/chai/index.js";
export { eventually, sleep } from "../support/eventually.js";

/** It takes the place of the one before. */
export function addCanvas(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  document.body.replaceChildren(canvas);
  return canvas;
}

/** What the page shows on it, as RGBA. */
export function shownOn(canvas) {
  const { width, height } = canvas;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.drawImage(canvas, 0, 0);
  return [...context.getImageData(0, 0, width, height).data];
}

export const bytesOf = ({ palette, map }) => [...map.join("")].flatMap((key) => palette[key]);

export function bitmapOf(picture) {
  const image = new ImageData(new Uint8ClampedArray(bytesOf(picture)), picture.map[0].length);
  return createImageBitmap(image, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
}

/** The package's worker, with nothing in between. */
export class BareWorker {
  worker = new Worker("/web/dist/render/worker.js", { type: "module" });
  /** Replies and events, as they arrived. */
  heard = [];
  #waiting = new Map();
  #lastNumber = 0;

  constructor() {
    this.worker.onmessage = ({ data }) => {
      this.heard.push(data);
      this.#waiting.get(data.request)?.(data);
    };
  }

  /** Gives the whole reply. */
  ask(type, fields = {}, transfer = []) {
    const request = ++this.#lastNumber;
    this.worker.postMessage({ ...fields, type, request }, transfer);
    return new Promise((resolve) => this.#waiting.set(request, resolve));
  }

  init(element, fields) {
    const canvas = element.transferControlToOffscreen();
    return this.ask("init", { canvas, arenaBytes: 65536, ...fields }, [canvas]);
  }

  [Symbol.dispose]() {
    this.worker.terminate();
  }
}
