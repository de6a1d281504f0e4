// From a .glb file to the parts that are to be drawn.

import {
  type Document,
  getBounds,
  Logger,
  type Material,
  Primitive,
  WebIO,
} from "@gltf-transform/core";
import { mat4, vec3 } from "gl-matrix";

import { messageOf } from "../stage.js";

export interface Part {
  primitive: Primitive;
  material: Material;
  /** To a space in which the whole model fits the unit ball. */
  matrix: mat4;
}

export interface Model {
  parts: Part[];
  /** The lowest height in that space. */
  floor: number;
}

const { TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN } = Primitive.Mode;
const mostBytes = 512 << 20;

export async function readGlb(file: Blob): Promise<Document> {
  if (file.size > mostBytes) throw new Error(`it is larger than ${mostBytes >> 20} MiB`);
  if (file.size < 12 || (await file.slice(0, 4).text()) !== "glTF") {
    throw new Error("it is not a .glb file, the binary form of glTF");
  }
  const bytes = await file.arrayBuffer();
  const whole = new DataView(bytes).getUint32(8, true);
  if (file.size < whole) throw new Error(`it is cut short, at ${file.size} of ${whole} bytes`);
  try {
    return await new WebIO()
      .setLogger(new Logger(Logger.Verbosity.SILENT))
      .readBinary(new Uint8Array(bytes));
  } catch (cause) {
    throw new Error(`it is damaged, or needs more than plain glTF (${messageOf(cause)})`, {
      cause,
    });
  }
}

export const countVertices = (primitive: Primitive): number =>
  primitive.getAttribute("POSITION")?.getCount() ?? 0;

export function countTriangles(primitive: Primitive): number {
  const corners =
    countVertices(primitive) && (primitive.getIndices()?.getCount() ?? countVertices(primitive));
  const mode = primitive.getMode();
  if (mode === TRIANGLES) return Math.floor(corners / 3);
  return mode === TRIANGLE_STRIP || mode === TRIANGLE_FAN ? Math.max(corners - 2, 0) : 0;
}

/** As a list of triangles, whatever its mode. */
export function writeIndices(primitive: Primitive, into: Uint32Array): void {
  const indices = primitive.getIndices()?.getArray();
  const mode = primitive.getMode();
  for (let at = 0; at < into.length; ++at) {
    const [triangle, corner] = [Math.floor(at / 3), at % 3];
    let index = at;
    if (mode === TRIANGLE_STRIP) index = triangle + (triangle % 2 ? 2 - corner : corner);
    if (mode === TRIANGLE_FAN) index = corner && triangle + corner;
    into[at] = indices?.[index] ?? index;
  }
}

/** As model.wgsl's `Vertex` begins. Every map uses the coordinates of the colour's. */
export function writeVertices({ primitive, material }: Part, into: Float32Array): void {
  const set = material.getBaseColorTextureInfo()?.getTexCoord() ?? 0;
  const lanesOf = {
    POSITION: [0, 1, 2],
    NORMAL: [4, 5, 6],
    [`TEXCOORD_${set}`]: [3, 7],
    COLOR_0: [8, 9, 10, 11],
  };
  for (let at = 0; at < into.length; at += 12) into.fill(1, at + 8, at + 12);
  for (const [name, lanes] of Object.entries(lanesOf)) {
    const accessor = primitive.getAttribute(name);
    const element: number[] = [];
    for (let vertex = 0; accessor && vertex < accessor.getCount(); ++vertex) {
      accessor.getElement(vertex, element);
      lanes.forEach((lane, at) => (into[12 * vertex + lane] = element[at] ?? 1));
    }
  }
}

export function modelOf(document: Document): Model {
  const scene = document.getRoot().getDefaultScene() ?? document.getRoot().listScenes()[0];
  const plain = document.createMaterial().setMetallicFactor(0).setRoughnessFactor(0.6);
  plain.setBaseColorFactor([0.6, 0.6, 0.6, 1]);
  const parts: Part[] = [];
  scene?.traverse((node) => {
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      if (countTriangles(primitive) === 0) continue;
      const material = primitive.getMaterial() ?? plain;
      parts.push({ primitive, material, matrix: node.getWorldMatrix() });
    }
  });
  if (!scene || parts.length === 0) throw new Error("it has no scene with triangles in it");

  const { min, max } = getBounds(scene);
  const scale = 2 / vec3.distance(min, max);
  if (!(scale > 0 && scale < Infinity)) throw new Error("its positions span no finite space");
  const fit = mat4.fromScaling([], [scale, scale, scale]);
  mat4.translate(fit, fit, vec3.scale([], vec3.add([], min, max), -0.5));
  for (const part of parts) part.matrix = mat4.multiply([], fit, part.matrix);
  return { parts, floor: (scale * (min[1] - max[1])) / 2 };
}
