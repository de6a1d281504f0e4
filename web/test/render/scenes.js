export const red = [255, 0, 0, 255];
export const green = [0, 255, 0, 255];
export const blue = [0, 0, 255, 255];
export const black = [0, 0, 0, 255];

/** A graph of one pass, which fills the canvas with the WGSL expression `color` of the pixel `at`. */
export function filling(declarations, color, resources, resource) {
  const code = `${declarations}
    @vertex fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
      return vec4f(vec2f(f32(corner % 2), f32(corner / 2)) * 4 - 1, 0, 1);
    }
    @fragment fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
      let at = vec2u(position.xy);
      return ${color};
    }`;
  const pass = { id: "fill", type: "render", pipeline: "fill", color: [{ resource: "canvas" }] };
  return {
    id: "scene",
    resources,
    pipelines: { render: [{ id: "fill", code, fragment: { targets: [{ format: "canvas" }] } }] },
    passes: [{ ...pass, bindings: [{ binding: 0, resource }] }],
  };
}

/** Column x has the colour in row x of the array `colors`. */
export const stripes = (sync) =>
  filling(
    "@group(0) @binding(0) var<storage> colors: array<vec4f>;",
    "colors[at.x]",
    { buffers: [{ id: "colors", array: "colors", usage: ["storage"], sync }] },
    "colors",
  );

/** Shows the texture `picture`, texel for pixel. */
export const poster = filling(
  "@group(0) @binding(0) var picture: texture_2d<f32>;",
  "textureLoad(picture, at, 0)",
  { textures: [{ id: "picture", format: "rgba8unorm", usage: ["sampled", "copyDst", "render"] }] },
  "picture",
);

/**
 * `left` and `right` should hold one number throughout. The lanes of `tally` are: the frames, those
 * in which they did not, those in which it was a new one, and the last one.
 */
export const audit = {
  id: "audit",
  resources: {
    buffers: ["left", "right", "tally"].map((id) => ({
      id,
      array: id,
      usage: ["storage"],
      sync: id === "left" ? "frame" : "loadout",
    })),
  },
  pipelines: {
    compute: [
      {
        id: "audit",
        code: `
          @group(0) @binding(0) var<storage> left: array<u32>;
          @group(0) @binding(1) var<storage> right: array<u32>;
          @group(0) @binding(2) var<storage, read_write> tally: vec4u;
          @compute @workgroup_size(1) fn main() {
            var torn = false;
            for (var i = 0u; i < arrayLength(&left); i++) {
              torn = torn || left[i] != left[0] || right[i] != left[0];
            }
            tally += vec4u(1, u32(torn), u32(left[0] != tally.w), left[0] - tally.w);
          }`,
      },
    ],
  },
  passes: [
    {
      id: "audit",
      type: "compute",
      pipeline: "audit",
      bindings: ["left", "right", "tally"].map((resource, binding) => ({ binding, resource })),
    },
  ],
};

const request = (type, fields, more) => ({ op: "request", type, fields, ...more });
const grow = (name, rows) => ({ name, rows, stride: 16, format: "f32" });
const pixels = (row) => ({
  op: "pixels",
  tolerance: 0,
  palette: { R: red, G: green, B: blue },
  map: [row],
});

/** A script with a held move. Its one file is `stripes`. */
export const heldMove = {
  canvas: [2, 1],
  arenaBytes: 4096,
  steps: [
    request("create-rows-batch", { rows: [grow("colors", 4), grow("wall", 1)] }),
    { op: "write", array: "colors", row: 0, values: [1, 0, 0, 1, 0, 1, 0, 1] },
    request("compile-graph", {}, { graph: "stripes", result: "scene" }),
    request("switch-loadout", { id: "scene" }),
    request("create-rows", grow("colors", 8), { hold: true, result: { commit: true } }),
    request("set-fps", { fps: 1001 }, { label: "first", error: "FPS" }),
    request("delete-rows", { name: "wall" }, { label: "second" }),
    { op: "pending", labels: ["first", "second"] },
    { op: "frame" },
    pixels("RG"),
    { op: "commit" },
    { op: "replies", labels: ["first", "second"] },
    { op: "read", array: "colors", row: 1, lane: 1, values: [1, 0, 1, 0] },
    { op: "write", array: "colors", row: 0, values: [0, 0, 1] },
    { op: "frame" },
    pixels("BG"),
    { op: "profile", names: ["fill"] },
    request("pause"),
    { op: "still" },
  ],
};
