// One model's rows and textures in the renderer.

import { type Material, type Primitive, type Texture, TextureInfo } from "@gltf-transform/core";
import { mat4 } from "gl-matrix";
import {
  type AddressMode,
  type Binding,
  type BufferSpec,
  type Renderer,
  type RowFormat,
  type Rows,
  transfer,
} from "offstage/render";

import { type Drawn, graphOf, type Resources } from "./graph.js";
import {
  countTriangles,
  countVertices,
  type Model,
  type Part,
  writeIndices,
  writeVertices,
} from "./model.js";

/** A uniform binding's offset is a multiple of this. */
const materialStride = 256;
const white = [255, 255, 255, 255];
const flat = [128, 128, 255, 255];

function addressOf(wrap: number | undefined): AddressMode {
  if (wrap === TextureInfo.WrapMode.CLAMP_TO_EDGE) return "clamp-to-edge";
  return wrap === TextureInfo.WrapMode.MIRRORED_REPEAT ? "mirror-repeat" : "repeat";
}

/** A `Material` of model.wgsl. */
const numbersOf = (material: Material): number[] => [
  ...material.getBaseColorFactor(),
  ...material.getEmissiveFactor(),
  material.getAlphaMode() === "MASK" ? material.getAlphaCutoff() : 0,
  material.getMetallicFactor(),
  material.getRoughnessFactor(),
  material.getNormalTexture() ? material.getNormalScale() : 0,
  material.getOcclusionStrength(),
];

export class Exhibit {
  /** Each has names of its own, so that the last one can stay until this one has succeeded. */
  static #made = 0;
  readonly #name = `model ${++Exhibit.#made}`;
  readonly #renderer: Renderer;
  readonly #arrays: Rows[] = [];
  readonly #resources: Resources = { buffers: [], textures: [], samplers: [] };
  readonly #images = new Map<Texture, number>();

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
  }

  /** Gives the figures to be shown. */
  async show({ parts, floor }: Model): Promise<Record<string, number>> {
    const calls = await this.#addGeometry(parts);
    const materials = await this.#addMaterials(parts);
    const matrices = await this.#addRows("matrices", "vertex", parts.length, 64, "f32");
    (await this.#addRows("floor", "uniform", 1, 16, "f32")).write().fill(floor);

    const drawn = parts.map(({ primitive, material, matrix }, row): Drawn => {
      matrices.write(row, 1).set(matrix);
      return {
        call: { ...calls.get(primitive), firstInstance: row },
        material: materials.get(material)!,
        blends: material.getAlphaMode() === "BLEND",
        castsShadow: material.getAlphaMode() === "OPAQUE",
        isDoubleSided: material.getDoubleSided(),
        isMirrored: mat4.determinant(matrix) < 0,
      };
    });
    this.#renderer.publish();
    await this.#renderer.show(graphOf(this.#resources, drawn));
    return {
      triangles: parts.reduce((sum, { primitive }) => sum + countTriangles(primitive), 0),
      parts: parts.length,
      materials: materials.size,
      textures: this.#images.size,
    };
  }

  /** Once it is not on view. */
  async remove(): Promise<void> {
    await Promise.all([
      ...this.#arrays.map((rows) => this.#renderer.deleteRows(rows)),
      ...this.#resources.textures.map(({ id }) => this.#renderer.deleteTexture(id)),
    ]);
  }

  async #addRows<Format extends RowFormat>(
    id: string,
    usage: NonNullable<BufferSpec["usage"]>[number],
    rows: number,
    stride: number,
    format: Format,
  ): Promise<Rows<Format>> {
    const name = `${id} of ${this.#name}`;
    const made = await this.#renderer.createRows({ name, rows, stride, format });
    this.#arrays.push(made);
    this.#resources.buffers.push({ id, array: name, usage: [usage], sync: "loadout" });
    return made;
  }

  async #addGeometry(parts: Part[]): Promise<Map<Primitive, Drawn["call"]>> {
    const distinct = new Map(parts.map((part) => [part.primitive, part]));
    const calls = new Map<Primitive, { indices: number; firstIndex: number; baseVertex: number }>();
    let firstIndex = 0;
    let baseVertex = 0;
    for (const primitive of distinct.keys()) {
      const indices = 3 * countTriangles(primitive);
      calls.set(primitive, { indices, firstIndex, baseVertex });
      firstIndex += indices;
      baseVertex += countVertices(primitive);
    }
    const vertices = await this.#addRows("vertices", "vertex", baseVertex, 48, "f32");
    const indices = await this.#addRows("indices", "index", Math.ceil(firstIndex / 4), 16, "u32");
    const lanes = indices.write();
    for (const [primitive, call] of calls) {
      const own = vertices.write(call.baseVertex, countVertices(primitive));
      writeVertices(distinct.get(primitive)!, own);
      writeIndices(primitive, lanes.subarray(call.firstIndex, call.firstIndex + call.indices));
    }
    return calls;
  }

  async #addMaterials(parts: Part[]): Promise<Map<Material, Binding[]>> {
    const distinct = [...new Set(parts.map(({ material }) => material))];
    const rows = await this.#addRows(
      "materials",
      "uniform",
      distinct.length,
      materialStride,
      "f32",
    );
    const bindings = new Map<Material, Binding[]>();
    for (const [row, each] of distinct.entries()) {
      rows.write(row, 1).set(numbersOf(each));
      const maps = [
        await this.#addTexture(each.getBaseColorTexture(), "rgba8unorm-srgb", white),
        this.#addSampler(each.getBaseColorTextureInfo()),
        await this.#addTexture(each.getEmissiveTexture(), "rgba8unorm-srgb", white),
        this.#addSampler(each.getEmissiveTextureInfo()),
        await this.#addTexture(each.getMetallicRoughnessTexture(), "rgba8unorm", white),
        this.#addSampler(each.getMetallicRoughnessTextureInfo()),
        await this.#addTexture(each.getNormalTexture(), "rgba8unorm", flat),
        this.#addSampler(each.getNormalTextureInfo()),
        await this.#addTexture(each.getOcclusionTexture(), "rgba8unorm", white),
        this.#addSampler(each.getOcclusionTextureInfo()),
      ];
      const numbers = { resource: "materials", offset: row * materialStride, size: materialStride };
      const all = [...maps.map((resource) => ({ resource })), numbers];
      bindings.set(
        each,
        all.map((entry, binding) => ({ ...entry, group: 1, binding })),
      );
    }
    return bindings;
  }

  /** Gives its id. `blank` is the one texel of a map that the material lacks. */
  async #addTexture(texture: Texture | null, format: string, blank: number[]): Promise<string> {
    if (texture && !this.#images.has(texture)) this.#images.set(texture, this.#images.size + 1);
    const id = `image ${texture ? this.#images.get(texture) : blank} of ${this.#name}, as ${format}`;
    if (this.#resources.textures.some((each) => each.id === id)) return id;

    const source = texture
      ? new Blob([texture.getImage()?.slice() ?? ""])
      : new ImageData(Uint8ClampedArray.from(blank), 1);
    const options = { premultiplyAlpha: "none", colorSpaceConversion: "none" } as const;
    const image = await createImageBitmap(source, options).catch((cause: unknown) => {
      throw new Error(`its image "${texture?.getName()}" cannot be decoded`, { cause });
    });
    this.#resources.textures.push({
      id,
      format,
      size: [image.width, image.height],
      usage: ["sampled", "copyDst", "render"],
      mipLevelCount: 0,
      generateMips: true,
      transient: false,
    });
    await this.#renderer.uploadImage(id, transfer(image));
    return id;
  }

  #addSampler(info: TextureInfo | null): string {
    const isSharp = info?.getMagFilter() === TextureInfo.MagFilter.NEAREST;
    const descriptor = {
      addressModeU: addressOf(info?.getWrapS()),
      addressModeV: addressOf(info?.getWrapT()),
      magFilter: isSharp ? "nearest" : "linear",
      minFilter: "linear",
      mipmapFilter: "linear",
      anisotropyClamp: info && !isSharp ? 8 : 1,
    } as const;
    const id = Object.values(descriptor).join();
    const { samplers } = this.#resources;
    if (!samplers.some((each) => each.id === id)) samplers.push({ id, descriptor });
    return id;
  }
}
