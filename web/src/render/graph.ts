// A graph as an object. docs/render-graphs.md says what each field means, and the worker checks it.

type List<T> = readonly T[];

export interface Graph {
  id: string;
  resources?: {
    buffers?: List<BufferSpec>;
    textures?: List<TextureSpec>;
    samplers?: List<SamplerSpec>;
  };
  pipelines?: { render?: List<RenderPipeline>; compute?: List<ComputePipeline> };
  passes: List<Pass>;
  /** @experimental */
  renderScale?: number;
  /** @experimental */
  dynamicResolution?: { budgetMilliseconds?: number; minScale?: number };
}

export interface BufferSpec {
  id: string;
  array: string;
  usage?: List<"uniform" | "storage" | "vertex" | "index" | "indirect" | "copySrc">;
  sync?: "frame" | "loadout";
}

export interface TextureSpec {
  id: string;
  format: string;
  size?: List<number | "canvas" | "scaled">;
  usage?: List<"render" | "sampled" | "storage" | "copySrc" | "copyDst">;
  mipLevelCount?: number;
  sampleCount?: number;
  dimension?: "1d" | "2d" | "3d";
  transient?: boolean;
  generateMips?: boolean;
}

export type AddressMode = "clamp-to-edge" | "repeat" | "mirror-repeat";
export type FilterMode = "nearest" | "linear";
export type CompareFunction =
  "never" | "less" | "equal" | "less-equal" | "greater" | "not-equal" | "greater-equal" | "always";

export interface SamplerSpec {
  id: string;
  descriptor?: {
    addressModeU?: AddressMode;
    addressModeV?: AddressMode;
    addressModeW?: AddressMode;
    magFilter?: FilterMode;
    minFilter?: FilterMode;
    mipmapFilter?: FilterMode;
    lodMinClamp?: number;
    lodMaxClamp?: number;
    compare?: CompareFunction;
    anisotropyClamp?: number;
  };
}

export type Constants = Readonly<Record<string, number | boolean>>;
export type ViewDimension = "1d" | "2d" | "2d-array" | "cube" | "cube-array" | "3d";

/** It has one of the four kinds. */
export interface LayoutEntry {
  group?: number;
  binding: number;
  visibility?: List<"vertex" | "fragment" | "compute">;
  buffer?: {
    type?: "uniform" | "storage" | "read-only-storage";
    hasDynamicOffset?: boolean;
    minBindingSize?: number;
  };
  sampler?: { type?: "filtering" | "non-filtering" | "comparison" };
  texture?: {
    sampleType?: "float" | "unfilterable-float" | "depth" | "sint" | "uint";
    viewDimension?: ViewDimension;
    multisampled?: boolean;
  };
  storageTexture?: {
    format: string;
    access?: "write-only" | "read-only" | "read-write";
    viewDimension?: ViewDimension;
  };
}

interface Pipeline {
  id: string;
  code: string;
  constants?: Constants;
  layout?: "auto" | List<LayoutEntry>;
}

export interface ComputePipeline extends Pipeline {
  entry?: string;
}

export interface RenderPipeline extends Pipeline {
  vertex?: { entry?: string; buffers?: List<VertexLayout>; constants?: Constants };
  fragment?: { entry?: string; targets?: List<ColorTarget>; constants?: Constants };
  primitive?: {
    topology?: "point-list" | "line-list" | "line-strip" | "triangle-list" | "triangle-strip";
    stripIndexFormat?: IndexFormat;
    frontFace?: "ccw" | "cw";
    cullMode?: "none" | "front" | "back";
    unclippedDepth?: boolean;
  };
  depthStencil?: {
    format: string;
    depth_write_enabled: boolean;
    depth_compare: CompareFunction;
    bias?: { constant: number; slope_scale: number; clamp: number };
    stencil?: { front: StencilFace; back: StencilFace; read_mask: number; write_mask: number };
  };
  multisample?: { count?: number; mask?: number; alphaToCoverageEnabled?: boolean };
}

export type IndexFormat = "uint16" | "uint32";

export interface VertexLayout {
  arrayStride: number;
  stepMode?: "vertex" | "instance";
  attributes?: List<{ format: string; offset: number; shaderLocation: number }>;
}

export interface ColorTarget {
  format: string;
  blend?: { color: BlendComponent; alpha: BlendComponent };
  writeMask?: number;
}

export interface BlendComponent {
  srcFactor: string;
  dstFactor: string;
  operation: "add" | "subtract" | "reverse-subtract" | "min" | "max";
}

export interface StencilFace {
  compare: CompareFunction;
  failOp: string;
  depthFailOp: string;
  passOp: string;
}

export interface View {
  dimension?: ViewDimension;
  baseMipLevel?: number;
  mipLevelCount?: number;
  baseArrayLayer?: number;
  arrayLayerCount?: number;
  aspect?: "all" | "depth-only" | "stencil-only";
}

export interface Binding {
  group?: number;
  binding: number;
  resource: string;
  offset?: number;
  size?: number;
  dynamicOffset?: number;
  view?: View;
}

interface Attachment {
  resource: string;
  load?: "clear" | "load";
  store?: "store" | "discard";
  view?: View;
}

export interface ColorAttachment extends Attachment {
  clear?: List<number>;
  resolve?: string;
}

export interface DepthAttachment extends Attachment {
  clear?: number;
  stencilClearValue?: number;
}

interface Step {
  id: string;
  after?: List<string>;
}

interface PipelineStep extends Step {
  pipeline: string;
  bindings?: List<Binding>;
  indirect?: { resource: string; offset?: number };
}

export interface Rectangle {
  x?: number;
  y?: number;
  width: number;
  height: number;
}

export interface RenderPass extends PipelineStep {
  type: "render";
  color?: List<ColorAttachment>;
  depth?: DepthAttachment;
  vertexBuffers?: List<{ slot?: number; resource: string; offset?: number }>;
  indexBuffer?: { resource: string; format?: IndexFormat; offset?: number };
  draw?: {
    vertices?: number;
    indices?: number;
    instances?: number;
    firstVertex?: number;
    firstIndex?: number;
    baseVertex?: number;
    firstInstance?: number;
  };
  viewport?: Rectangle & { minDepth?: number; maxDepth?: number };
  scissor?: Rectangle;
  stencilReference?: number;
  blendConstant?: List<number>;
}

export interface ComputePass extends PipelineStep {
  type: "compute";
  dispatch?: readonly [number, number, number];
}

export interface MipmapPass extends Step {
  type: "mipmap";
  source: string;
}

export interface TonePass extends Step {
  type: "tone";
  source: string;
  color: readonly [ColorAttachment];
  tone?: { exposure?: number; headroom?: number; curve?: boolean; gain?: string };
}

export interface UpscalePass extends Step {
  type: "upscale";
  source: string;
  color: readonly [ColorAttachment];
  sharpness?: number;
}

export type Pass = RenderPass | ComputePass | MipmapPass | TonePass | UpscalePass;

function textOf(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (Symbol.iterator in value) {
    return `(array ${Array.from(value as Iterable<unknown>, textOf).join(" ")})`;
  }
  let text = "(object";
  for (const [key, member] of Object.entries(value)) {
    if (member !== undefined) text += ` (field ${JSON.stringify(key)} ${textOf(member)})`;
  }
  return `${text})`;
}

/** The form that `compile-graph` takes. */
export const toText = (graph: Graph): string => `(yawn-graph 1 ${textOf(graph)})`;
