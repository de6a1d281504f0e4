// Drives the viewer's page, and reads its canvas.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";

import { vec3 } from "gl-matrix";

import { openPage } from "../support/browser.js";
import { webgpuFlags } from "../support/chromium.js";
import { eventually as within } from "../support/eventually.js";
import { isolation, root } from "../support/server.js";
import { png } from "./png.js";
import { Sheet } from "./sheet.js";

const side = 256;

/**
 * Runs in the page, ahead of its scripts. Keeps the names of the arrays and textures in the worker,
 * and counts its switches. `padding` adds rows to each model's vertices, as if it were large.
 */
function watchWorker() {
  const { postMessage } = Worker.prototype;
  globalThis.held = new Set();
  globalThis.switches = 0;
  Worker.prototype.postMessage = function (message, ...rest) {
    if (/^(create-rows|upload-texture)$/.test(message.type)) globalThis.held.add(message.name);
    if (/^delete-(rows|texture)$/.test(message.type)) globalThis.held.delete(message.name);
    if (message.type === "switch-loadout") ++globalThis.switches;
    if (message.type === "create-rows" && message.name.endsWith("vertices")) {
      message.rows += globalThis.padding ?? 0;
    }
    return postMessage.call(this, message, ...rest);
  };
}

/** Runs in the page. The canvas, or else that PNG file, at that size and in base 64. */
async function readPixels([size, file]) {
  const context = new OffscreenCanvas(size, size).getContext("2d", { willReadFrequently: true });
  const image = file
    ? await createImageBitmap(new Blob([Uint8Array.from(file)]))
    : document.querySelector("#view");
  context.drawImage(image, 0, 0, size, size);
  return new Uint8Array(context.getImageData(0, 0, size, size).data.buffer).toBase64();
}

/** A frame follows a change by an unknown time, and a model takes longer than a test's scene. */
export const eventually = (check) => within(check, 60);

export const isNear = (a, b, tolerance = 3) =>
  a.every((channel, at) => Math.abs(channel - b[at]) <= tolerance);

export class Viewer {
  yaw = 0.45;

  /** Its animations begin paused. */
  static async start(test) {
    const viewer = new Viewer();
    const serving = { folder: `${root}build/web/demo`, base: "/sub/", headers: isolation };
    const options = { path: "/sub/viewer/", before: watchWorker, flags: webgpuFlags };
    const { page } = Object.assign(viewer, await openPage(test, { ...serving, ...options }));
    page.setDefaultTimeout(120_000);
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.addStyleTag({ content: `#view { width: ${side}px; height: ${side}px }` });
    await page.locator("[data-state=running], [data-state=failed]").waitFor();
    return viewer;
  }

  text(selector) {
    return this.page.textContent(selector);
  }

  leftOut() {
    return this.page.locator("#left-out:visible li").allTextContents();
  }

  /** Runs `give`, which hands the page some files. Gives the page's complaint, if it has one. */
  async take(give) {
    await this.page.evaluate(() => (document.body.dataset.state = "waiting"));
    await give();
    await this.page.locator("[data-state=running], [data-state=failed]").waitFor();
    return this.text("#failure");
  }

  /** `files` maps names to contents. */
  pick(files) {
    const list = Object.entries(files).map(([name, bytes]) => {
      return { name, mimeType: "application/octet-stream", buffer: Buffer.from(bytes) };
    });
    return this.take(() => this.page.setInputFiles("#file", list));
  }

  /** Drops files or folders from the disk, as a file manager does. */
  async drop(...files) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    return this.take(async () => {
      for (const type of ["dragEnter", "dragOver", "drop"]) {
        await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
      }
    });
  }

  /** Waits until the sheet is on view. */
  async show(sheet, files) {
    assert.equal(await this.pick(files ?? { "sheet.glb": await sheet.glb() }), "");
    this.yaw = 0.45;
    await this.expect([Sheet.stampAt, sheet.stamp]);
  }

  /** By presses of an arrow key, each of a tenth of a radian. */
  async turn(steps) {
    for (let step = 0; step < steps; ++step) await this.page.press("#view", "ArrowLeft");
    this.yaw += steps / 10;
  }

  seek(seconds) {
    return this.page.$eval(
      "#time",
      (slider, value) => Object.assign(slider, { value }).dispatchEvent(new Event("input")),
      seconds,
    );
  }

  async pixels(size = side, file) {
    return Buffer.from(await this.page.evaluate(readPixels, [size, file && [...file]]), "base64");
  }

  /** The column and row of a point on a sheet, by the camera of studio.wgsl. */
  #pixelOf([x, y, z = 0]) {
    const [pitch, distance, lens, fit] = [0.3, 3.2, 3, 2 / Math.hypot(8, 8, 2)];
    const level = vec3.rotateY([], [fit * x, fit * y, fit * z], [0, 0, 0], -this.yaw);
    const [right, up, back] = vec3.rotateX([], level, [0, 0, 0], pitch);
    return [right, -up].map((v) => Math.floor((side / 2) * (1 + (lens * v) / (distance - back))));
  }

  /** The colour at each point. With a `reach`, the brightest within that many pixels. */
  async colorsAt(points, reach = 0) {
    const pixels = await this.pixels();
    return points.map((point) => {
      const [column, row] = this.#pixelOf(point);
      const color = [0, 0, 0];
      for (let y = row - reach; y <= row + reach; ++y) {
        for (let x = column - reach; x <= column + reach; ++x) {
          color.forEach(
            (most, at) => (color[at] = Math.max(most, pixels[4 * (side * y + x) + at])),
          );
        }
      }
      return color;
    });
  }

  /** Each probe is a point and its colour. */
  expect(...probes) {
    return eventually(async () => {
      const colors = await this.colorsAt(probes.map(([point]) => point));
      const wrong = probes.flatMap(([point, color], at) =>
        isNear(colors[at], color) ? [] : [`(${point}) is ${colors[at]}, and not ${color}`],
      );
      assert.deepEqual(wrong, []);
    });
  }

  /** Drivers differ at edges, so one pixel in 200 may. To make a plate, keep the `.actual.png`. */
  async expectPlate(name) {
    const size = side / 2;
    const path = `${import.meta.dirname}/plates/${name}.png`;
    const actual = `${root}build/web/plates/${name}.actual.png`;
    const plate = existsSync(path) && (await this.pixels(size, readFileSync(path)));
    const texel = (pixels, at) => [...pixels.subarray(4 * at, 4 * at + 3)];
    const range = (length) => [...Array(length).keys()];
    await eventually(async () => {
      const pixels = await this.pixels(size);
      const differs = (at) => !plate || !isNear(texel(pixels, at), texel(plate, at), 8);
      const count = range(size * size).filter(differs).length;
      if (count <= (size * size) / 200) return;
      mkdirSync(`${root}build/web/plates`, { recursive: true });
      const rows = range(size).map((y) => range(size).map((x) => texel(pixels, size * y + x)));
      writeFileSync(actual, png(...rows));
      assert.fail(`${count} pixels differ from the plate: see ${actual}`);
    });
  }
}
