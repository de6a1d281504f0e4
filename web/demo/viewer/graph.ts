// A frame of the viewer: shadows, the backdrop, the parts, and the tone curve.

import type {
  Binding,
  BufferSpec,
  Graph,
  RenderPass,
  RenderPipeline,
  SamplerSpec,
  TextureSpec,
  VertexLayout,
} from "offstage/render";

import backdrop from "./backdrop.wgsl?raw";
import model from "./model.wgsl?raw";
import studio from "./studio.wgsl?raw";

export interface Drawn {
  call: RenderPass["draw"];
  /** Group 1 of model.wgsl. */
  material: Binding[];
  blends: boolean;
  castsShadow: boolean;
  isDoubleSided: boolean;
  isMirrored: boolean;
}

/** The buffers are `vertices`, `indices`, `matrices`, `materials` and `floor`. */
export interface Resources {
  buffers: BufferSpec[];
  textures: TextureSpec[];
  samplers: SamplerSpec[];
}

const light = "rgba16float";
const depth = "depth32float";
const multisample = { count: 4 };

const vectors = (first: number, count: number, stepMode: "vertex" | "instance"): VertexLayout => ({
  arrayStride: 16 * count,
  stepMode,
  attributes: Array.from({ length: count }, (_, at) => ({
    format: "float32x4",
    offset: 16 * at,
    shaderLocation: first + at,
  })),
});
const layouts = [vectors(0, 3, "vertex"), vectors(3, 4, "instance")];

function pipelineOf({ blends, isDoubleSided, isMirrored }: Drawn): RenderPipeline {
  const over = {
    srcFactor: "src-alpha",
    dstFactor: "one-minus-src-alpha",
    operation: "add",
  } as const;
  const blend = blends ? { color: over, alpha: over } : undefined;
  return {
    id: `model ${[blends, isDoubleSided, isMirrored]}`,
    code: studio + model,
    vertex: { buffers: layouts },
    fragment: { targets: [{ format: light, blend }] },
    primitive: { cullMode: isDoubleSided ? "none" : "back", frontFace: isMirrored ? "cw" : "ccw" },
    depthStencil: { format: depth, depth_write_enabled: !blends, depth_compare: "greater-equal" },
    multisample,
  };
}

export function graphOf({ buffers, textures, samplers }: Resources, parts: Drawn[]): Graph {
  const pipelines = new Map(parts.map(pipelineOf).map((each) => [each.id, each]));
  const bind = (...names: string[]): Binding[] =>
    ["view", "shadows", "compare", ...names].map((resource, binding) => ({ binding, resource }));
  const geometry = {
    type: "render",
    vertexBuffers: [{ resource: "vertices" }, { slot: 1, resource: "matrices" }],
    indexBuffer: { resource: "indices" },
  } as const;
  const attachments = (load: "clear" | "load") => ({
    color: [{ resource: "samples", resolve: "light", load }],
    depth: { resource: "depth", clear: 0, load },
  });

  const shadowPass = ({ call }: Drawn, at: number): RenderPass => ({
    ...geometry,
    id: `shadow ${at}`,
    pipeline: "shadow",
    depth: { resource: "shadows", clear: 0, load: at === 0 ? "clear" : "load" },
    draw: call,
  });
  const partPass = (part: Drawn, at: number): RenderPass => ({
    ...geometry,
    ...attachments("load"),
    id: `part ${at}`,
    pipeline: pipelineOf(part).id,
    bindings: [...bind(), ...part.material],
    draw: part.call,
  });

  return {
    id: "model",
    resources: {
      buffers: [...buffers, { id: "view", array: "view", usage: ["uniform"] }],
      textures: [
        ...textures,
        { id: "shadows", format: depth, size: [1024, 1024], usage: ["render", "sampled"] },
        { id: "samples", format: light, sampleCount: multisample.count, usage: ["render"] },
        { id: "depth", format: depth, sampleCount: multisample.count, usage: ["render"] },
        { id: "light", format: light, usage: ["render", "sampled"] },
      ],
      samplers: [
        ...samplers,
        {
          id: "compare",
          descriptor: { compare: "greater", magFilter: "linear", minFilter: "linear" },
        },
      ],
    },
    pipelines: {
      render: [
        ...pipelines.values(),
        {
          id: "shadow",
          code: studio + model,
          vertex: { entry: "shadow", buffers: layouts },
          depthStencil: { format: depth, depth_write_enabled: true, depth_compare: "greater" },
        },
        {
          id: "backdrop",
          code: studio + backdrop,
          fragment: { targets: [{ format: light }] },
          depthStencil: { format: depth, depth_write_enabled: false, depth_compare: "always" },
          multisample,
        },
      ],
    },
    passes: [
      ...parts.filter(({ castsShadow }) => castsShadow).map(shadowPass),
      {
        ...attachments("clear"),
        id: "backdrop",
        type: "render",
        pipeline: "backdrop",
        bindings: bind("floor"),
      },
      ...parts.toSorted((a, b) => Number(a.blends) - Number(b.blends)).map(partPass),
      { id: "tone", type: "tone", source: "light", color: [{ resource: "canvas" }] },
    ],
  };
}
