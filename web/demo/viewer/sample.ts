// What is on view until a file is opened: a trefoil of lacquer and gold.

import { Document, type Texture } from "@gltf-transform/core";
import { vec3 } from "gl-matrix";

const along = 240;
const around = 32;

function curve(share: number): vec3 {
  const angle = 2 * Math.PI * share;
  const reach = 2 + Math.cos(3 * angle);
  return [reach * Math.sin(2 * angle), reach * Math.cos(2 * angle), 1.2 * Math.sin(3 * angle)];
}

function tube(): Record<"positions" | "normals" | "uvs" | "indices", number[]> {
  const made: ReturnType<typeof tube> = { positions: [], normals: [], uvs: [], indices: [] };
  for (let ring = 0; ring <= along; ++ring) {
    const center = curve(ring / along);
    const ahead = vec3.normalize([], vec3.sub([], curve(ring / along + 1e-4), center));
    const side = vec3.normalize([], vec3.cross([], [0, 0, 1], ahead));
    const up = vec3.cross([], ahead, side);
    for (let step = 0; step <= around; ++step) {
      const angle = (2 * Math.PI * step) / around;
      const normal = vec3.scaleAndAdd(
        [],
        vec3.scale([], side, Math.cos(angle)),
        up,
        Math.sin(angle),
      );
      made.positions.push(...vec3.scaleAndAdd([], center, normal, 0.62));
      made.normals.push(...normal);
      made.uvs.push((27 * ring) / along, (3 * step) / around);
      const here = ring * (around + 1) + step;
      const next = here + around + 1;
      if (ring < along && step < around)
        made.indices.push(here, here + 1, next, next, here + 1, next + 1);
    }
  }
  return made;
}

/** A tile of interlocking rings. */
async function inlay(document: Document, ground: string, line: string): Promise<Texture> {
  const canvas = new OffscreenCanvas(256, 256);
  const context = canvas.getContext("2d", { willReadFrequently: true })!;
  Object.assign(context, { fillStyle: ground, strokeStyle: line, lineWidth: 11 });
  context.fillRect(0, 0, 256, 256);
  for (const [x, y] of [
    [0, 0],
    [256, 0],
    [128, 128],
    [0, 256],
    [256, 256],
  ] as const) {
    context.beginPath();
    context.arc(x, y, 128, 0, 2 * Math.PI);
    context.stroke();
  }
  const png = await (await canvas.convertToBlob()).arrayBuffer();
  return document.createTexture().setImage(new Uint8Array(png));
}

export async function makeSample(): Promise<Document> {
  const document = new Document();
  const { positions, normals, uvs, indices } = tube();
  const floats = (type: "VEC2" | "VEC3", numbers: number[]) =>
    document.createAccessor().setType(type).setArray(Float32Array.from(numbers));
  const material = document
    .createMaterial()
    .setBaseColorTexture(await inlay(document, "#0d6b70", "#ffcf7a"))
    .setMetallicRoughnessTexture(await inlay(document, "#003800", "#0070ff"));
  const primitive = document
    .createPrimitive()
    .setAttribute("POSITION", floats("VEC3", positions))
    .setAttribute("NORMAL", floats("VEC3", normals))
    .setAttribute("TEXCOORD_0", floats("VEC2", uvs))
    .setIndices(document.createAccessor().setArray(Uint32Array.from(indices)))
    .setMaterial(material);
  const mesh = document.createMesh().addPrimitive(primitive);
  document.createScene().addChild(document.createNode().setMesh(mesh));
  return document;
}
