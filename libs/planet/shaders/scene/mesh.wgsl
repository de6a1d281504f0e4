// Places one shared grid on each tile, from its heights. The grid's outer ring is a skirt, which
// hangs from the edge and hides what rounding leaves between tiles.

struct Tile {
  // From the eye to the datum under the tile's centre.
  anchor: vec3f,
  slot: u32,
  // The centre on the face, and the step between vertices.
  centre: vec2f,
  step: f32,
  face: u32,
  morph_start: f32,
  morph_end: f32,
  // 1 when it takes over from its parent, and soon 0.
  newness: f32,
  // Two bits for each of the 3 by 3: 0 if the tile there is coarser, and 2 if finer.
  around: u32,
}

@group(0) @binding(4) var<storage> tiles: array<Tile>;
@group(0) @binding(5) var heights: texture_2d_array<u32>;
@group(0) @binding(6) var covers: texture_2d_array<u32>;
@group(0) @binding(7) var waters: texture_2d_array<u32>;

const cells = 64;

fn texel_of(table: texture_2d_array<u32>, slot: u32, side: i32, at: vec2i) -> vec2u {
  let origin = vec2i(vec2u(slot, slot / slots_across) % slots_across) * side;
  return textureLoad(table, origin + at, slot / (slots_across * slots_across), 0).xy;
}

fn height_at(slot: u32, at: vec2i) -> f32 {
  return bitcast<f32>(texel_of(heights, slot, cells + 5, at + 2).x);
}

// A shader may take it that there is no NaN, so this goes by the bits.
fn water_at(slot: u32, at: vec2i) -> f32 {
  let bits = texel_of(waters, slot, cells + 1, at).x;
  return select(bitcast<f32>(bits), dry, (bits & 0x7fffffff) > 0x7f800000);
}

// A negative depth, which puts the shore in the right place between this vertex and a wet one. A
// river's banks are level with it, so there the slope of its bed is carried on.
fn depth_ashore(slot: u32, at: vec2i, reach: i32, ground: f32) -> f32 {
  var depth = 0.0;
  var level = frame.sea;
  for (var k = 0; k < 6; k++) {
    let step = vec2i(vec2(k % 3 != 0, k % 3 != 1)) * select(reach, -reach, k < 3);
    let next = clamp(at + step, vec2i(), vec2i(cells));
    let water = water_at(slot, next);
    if water == dry { continue; }
    level = water;
    depth = min(depth, water - 2 * height_at(slot, next) + height_at(slot, next + step));
  }
  return max(min(depth, -abs(ground - level)), -1e4);
}

// A vertex of a grid whose cells are `reach` of the tile's.
struct Corner {
  // Of the ground or the water over it, then the depth, which is negative on land, then the ground's
  // rise for each of the tile's cells.
  shape: vec4f,
  cover: vec4f,
  // Wetness, biota, and the weight of that, so that a shore has the plants of the land behind it.
  life: vec3f,
}

fn corner_at(slot: u32, at: vec2i, reach: i32) -> Corner {
  let x = vec2i(reach, 0);
  let y = vec2i(0, reach);
  let ground = height_at(slot, at);
  let rise = vec2f(height_at(slot, at + x) - height_at(slot, at - x),
                   height_at(slot, at + y) - height_at(slot, at - y)) / f32(2 * reach);
  var water = dry;
  var depth = -1e4;
  if frame.is_wet != 0 {
    water = water_at(slot, at);
    depth = water - ground;
    if water == dry { depth = depth_ashore(slot, at, reach, ground); }
  }
  let cover = texel_of(covers, slot, cells + 1, at);
  let life = unpack4x8unorm(cover.y);
  let weight = select(0.02, 1, water == dry);
  return Corner(vec4f(max(ground, water), depth, rise), unpack4x8unorm(cover.x),
                vec3f(life.x, life.y * weight, weight));
}

// As `shell_distance`.
fn distance_to_shell(position: vec3f, up: vec3f, height: f32) -> f32 {
  let above = -dot(position, up);
  let beyond = height + above - clamp(height + above, -frame.relief, frame.relief);
  return length(vec2f(length(position + up * above), beyond));
}

// From 0 on the tile's own grid to 1 on its parent's.
fn morph_of(tile: Tile, at: vec2i, away: f32) -> f32 {
  let side = vec2u(at > vec2i()) + vec2u(at == vec2i(cells));
  var morph = max(saturate((away - tile.morph_start) / (tile.morph_end - tile.morph_start)),
                  select(0, tile.newness, all(side == vec2u(1))));
  var touching = array(side.x + 3, 1 + 3 * side.y, side.x + 3 * side.y);
  for (var k = 0; k < 3; k++) {
    let other = (tile.around >> (2 * touching[k])) & 3;
    if other == 0 { return 1; }
    if other == 2 { morph = 0; }
  }
  return morph;
}

struct Ground {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(perspective, centroid) position: vec3f,
  @location(1) @interpolate(perspective, centroid) up: vec3f,
  // Along the ground, in metres for each metre.
  @location(2) @interpolate(perspective, centroid) slope: vec3f,
  @location(3) @interpolate(perspective, centroid) cover: vec4f,
  @location(4) @interpolate(perspective, centroid) life: vec3f,
  // The height, the water's depth, and the width of a cell.
  @location(5) @interpolate(perspective, centroid) metres: vec3f,
}

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) which: u32) -> Ground {
  let tile = tiles[which];
  let place = vec2i(vec2u(index % (cells + 3), index / (cells + 3))) - 1;
  let at = clamp(place, vec2i(), vec2i(cells));

  // The step from the centre's direction is never a difference of unit vectors.
  let axes = mat2x3f(vec3f(cube_point(tile.face, 1, 0, 0)), vec3f(cube_point(tile.face, 0, 1, 0)));
  let centre = axes * tile.centre + vec3f(cube_point(tile.face, 0, 0, 1));
  let step = axes * (vec2f(at - cells / 2) * tile.step);
  let growth = dot(2 * centre + step, step) / dot(centre, centre);
  let stretch = sqrt(1 + growth);
  let size = stretch * length(centre);
  let turn = (step - centre * (growth / (1 + stretch))) / size;
  let up = normalize(centre + step);
  let datum = tile.anchor + turn * frame.radius;

  var corner = corner_at(tile.slot, at, 1);
  let morph = morph_of(tile, at, distance_to_shell(datum + up * corner.shape.x, up, corner.shape.x));
  if morph > 0 {
    let odd = at & vec2i(1);
    let a = corner_at(tile.slot, at - odd, 2);
    let b = corner_at(tile.slot, at + odd, 2);
    corner.shape += ((a.shape + b.shape) / 2 - corner.shape) * morph;
    corner.cover = mix(corner.cover, (a.cover + b.cover) / 2, morph);
    corner.life = mix(corner.life, (a.life + b.life) / 2, morph);
  }

  let cell = frame.radius * tile.step / size;
  let across = axes[0] - up * dot(axes[0], up);
  let down = axes[1] - up * dot(axes[1], up);
  let slope = (cross(down, up) * corner.shape.z + cross(up, across) * corner.shape.w) /
              (cell * dot(cross(across, down), up));
  let skirt = select(0, 0.1 * cell, any(place != at));
  let position = datum + up * (corner.shape.x - skirt);
  return Ground(project(position), position, up, slope, corner.cover, corner.life,
                vec3f(corner.shape.xy, cell * (1 + morph)));
}
