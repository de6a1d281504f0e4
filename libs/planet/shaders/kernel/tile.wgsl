// One invocation for each sample, and one layer of workgroups for each tile.

struct Order {
  face: u32,
  level: u32,
  cell: vec2i,
  seabed: u32,
}

struct Tile {
  elevations: array<f32, tile_side * tile_side>,
  cover: array<u32, 2 * tile_resolution * tile_resolution>,
  water: array<f32, tile_resolution * tile_resolution>,
}

@group(0) @binding(1) var<storage> orders: array<Order>;
@group(0) @binding(2) var<storage, read_write> tiles: array<Tile>;

@compute @workgroup_size(workgroup_side, workgroup_side)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= vec2u(tile_side)) { return; }
  let order = orders[id.z];
  let vertex = vec2i(id.xy) - tile_border;
  const half = 1i << 29;
  let on_face = ((order.cell * (tile_resolution - 1) + vertex) << vec2u(24 - order.level)) - half;
  here.at = direction_through(cube_point(order.face, on_face.x, on_face.y, half));
  here.up = vector_of(here.at);
  here.water = select(no_water, body.sea, body.has_sea != 0);
  run_stages();

  tiles[id.z].elevations[id.y * tile_side + id.x] =
    select(max(here.ground, here.water), here.ground, order.seabed != 0);
  if any(vertex < vec2i()) || any(vertex >= vec2i(tile_resolution)) { return; }
  let index = vertex.y * tile_resolution + vertex.x;
  tiles[id.z].cover[2 * index] = here.cover.x;
  tiles[id.z].cover[2 * index + 1] = here.cover.y;
  tiles[id.z].water[index] = select(no_water, here.water, here.ground < here.water);
}
