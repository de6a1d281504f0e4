// The rows and the graph of examples/crowd, whose shaders these are.

import type { Binding, Graph, Renderer, RenderPass, TextureSpec } from "offstage/render";

import camera from "../../../examples/crowd/camera.wgsl?raw";
import cull from "../../../examples/crowd/cull.wgsl?raw";
import post from "../../../examples/crowd/post.wgsl?raw";
import shard from "../../../examples/crowd/shard.wgsl?raw";
import sky from "../../../examples/crowd/sky.wgsl?raw";

const octahedron = [0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5];
const light = "rgba16float";

/** A `Shard` of cull.wgsl, in one of seven bands. */
function randomShard(): number[] {
  const { random, cos, floor, sqrt, PI } = Math;
  const outward = (floor(7 * sqrt(random())) + 0.5 + 0.5 * (random() - random())) / 7;
  const hue = 0.12 - 0.56 * outward + 0.06 * random();
  return [
    12 + 52 * outward,
    2 * PI * random(),
    (random() - random()) * (0.3 + 0.9 * outward),
    0.11 + 0.42 * random() ** 8,
    ...[0, 1, 2].map((channel) => (0.56 + 0.44 * cos(2 * PI * (hue - channel / 3))) ** 2),
    6 * (random() - 0.5),
  ];
}

const bind = (...resources: string[]): Binding[] =>
  resources.map((resource, binding) => ({ binding, resource }));

const picture = (id: string, size?: number[]): TextureSpec => ({
  id,
  format: light,
  size,
  usage: ["render", "sampled"],
});

const draw = (id: string, target: string, ...resources: string[]): RenderPass => ({
  id,
  type: "render",
  pipeline: id,
  bindings: bind(...resources),
  color: [{ resource: target }],
});

function graphOf(count: number): Graph {
  const fragment = (entry = "fragment") => ({
    entry,
    targets: [{ format: entry === "develop" ? "canvas" : light }],
  });
  const attributes = [0, 1, 2].map((at) => ({
    format: "float32x4",
    offset: 16 * at,
    shaderLocation: at,
  }));
  return {
    id: "crowd",
    resources: {
      buffers: [
        { id: "signals", array: "signals", usage: ["uniform"] },
        { id: "view", array: "view", usage: ["uniform"] },
        { id: "shards", array: "shards", usage: ["storage"], sync: "loadout" },
        { id: "seen", array: "seen", usage: ["storage", "vertex"], sync: "loadout" },
        // Each frame's upload sets the count of instances back to 0.
        { id: "draw", array: "draw", usage: ["storage", "indirect"] },
        { id: "corners", array: "corners", usage: ["index"], sync: "loadout" },
      ],
      textures: [
        picture("light"),
        { id: "depth", format: "depth24plus", usage: ["render"] },
        ...["small", "wide", "bloom"].map((id) => picture(id, [256, 144])),
      ],
      samplers: [{ id: "smooth", descriptor: { magFilter: "linear", minFilter: "linear" } }],
    },
    pipelines: {
      compute: [{ id: "cull", code: camera + cull }],
      render: [
        { id: "sky", code: camera + sky, fragment: fragment() },
        {
          id: "shards",
          code: camera + shard,
          vertex: { buffers: [{ arrayStride: 48, stepMode: "instance", attributes }] },
          fragment: fragment(),
          primitive: { frontFace: "cw", cullMode: "back" },
          depthStencil: { format: "depth24plus", depth_write_enabled: true, depth_compare: "less" },
        },
        ...["gather", "blur_across", "blur_down", "develop"].map((id) => ({
          id,
          code: post,
          fragment: fragment(id),
        })),
      ],
    },
    passes: [
      {
        id: "cull",
        type: "compute",
        pipeline: "cull",
        bindings: bind("signals", "view", "shards", "seen", "draw"),
        dispatch: [Math.ceil(count / 64), 1, 1],
      },
      draw("sky", "light", "signals", "view"),
      {
        ...draw("shards", "light", "signals", "view"),
        color: [{ resource: "light", load: "load" }],
        depth: { resource: "depth", store: "discard" },
        vertexBuffers: [{ resource: "seen" }],
        indexBuffer: { resource: "corners" },
        indirect: { resource: "draw" },
      },
      draw("gather", "small", "smooth", "light"),
      draw("blur_across", "wide", "smooth", "small"),
      draw("blur_down", "bloom", "smooth", "wide"),
      draw("develop", "canvas", "smooth", "light", "bloom"),
    ],
  };
}

export async function showCrowd(renderer: Renderer, count: number): Promise<void> {
  const [shards, call, corners] = await Promise.all([
    renderer.createRows({ name: "shards", rows: count, stride: 32, format: "f32" }),
    renderer.createRows({ name: "draw", rows: 1, stride: 32, format: "u32" }),
    renderer.createRows({ name: "corners", rows: 6, stride: 16, format: "u32" }),
    renderer.createRows({ name: "seen", rows: count, stride: 48, format: "f32" }),
  ]);
  for (let row = 0; row < count; ++row) shards.write(row, 1).set(randomShard());
  call.write().set([octahedron.length]);
  corners.write().set(octahedron);
  renderer.publish();
  await renderer.show(graphOf(count));
}

/** How many shards the last frame's culling left. */
export const countSeen = async (renderer: Renderer): Promise<number> =>
  new DataView(await renderer.readBuffer("draw")).getUint32(4, true);
