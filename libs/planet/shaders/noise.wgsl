// The generator's gradient noise.

struct Sloped {
  value: f32,
  slope: vec3f,
}

fn hash_key(cell: vec3i, seed: u32) -> vec3u {
  return bitcast<vec3u>(cell) * hash_axes + vec3u(seed, 0, 0);
}

fn noise_at_corner(key: u32, offset: vec3f) -> vec4f {
  let h = (key ^ (key >> 16)) * hash_first_round;
  let gradient = vec3f(bitcast<vec3i>(vec3u(h, h << 8, h << 16)));
  return vec4f(gradient, dot(gradient, offset));
}

// Slopes are in xyz, and values in w.
fn blend_corners(a: vec4f, b: vec4f, share: f32, share_slope: vec3f) -> vec4f {
  let rise = b - a;
  return a + rise * share + vec4f(share_slope * rise.w, 0);
}

// `place` runs from 0 to 1 across the cell. The slope is per cell.
fn gradient_noise(cell: vec3i, place: vec3f, seed: u32) -> Sloped {
  let low = hash_key(cell, seed);
  let high = low + hash_axes;
  let far = place - 1;
  let share = place * place * place * (place * (place * 6 - 15) + 10);
  let steepness = 30 * (place * far) * (place * far);
  let along_x = vec3f(steepness.x, 0, 0);
  let along_y = vec3f(0, steepness.y, 0);
  let edge_0 = blend_corners(
    noise_at_corner(low.x ^ low.y ^ low.z, place),
    noise_at_corner(high.x ^ low.y ^ low.z, vec3f(far.x, place.yz)), share.x, along_x);
  let edge_1 = blend_corners(
    noise_at_corner(low.x ^ high.y ^ low.z, vec3f(place.x, far.y, place.z)),
    noise_at_corner(high.x ^ high.y ^ low.z, vec3f(far.xy, place.z)), share.x, along_x);
  let edge_2 = blend_corners(
    noise_at_corner(low.x ^ low.y ^ high.z, vec3f(place.xy, far.z)),
    noise_at_corner(high.x ^ low.y ^ high.z, vec3f(far.x, place.y, far.z)), share.x, along_x);
  let edge_3 = blend_corners(
    noise_at_corner(low.x ^ high.y ^ high.z, vec3f(place.x, far.yz)),
    noise_at_corner(high.x ^ high.y ^ high.z, far), share.x, along_x);
  let whole = blend_corners(
    blend_corners(edge_0, edge_1, share.y, along_y),
    blend_corners(edge_2, edge_3, share.y, along_y), share.z, vec3f(0, 0, steepness.z));
  let scaled = whole * (1.25 / 2147483648.0);
  return Sloped(scaled.w, scaled.xyz);
}

fn square(x: f32) -> f32 { return x * x; }

// Eases from 0 at `start` to 1 at `end`, which may be the lower.
fn ramp(x: f32, start: f32, end: f32) -> f32 {
  let t = saturate((x - start) / (end - start));
  return t * t * (3 - 2 * t);
}

// The point (u, v) on the plane of a face that is `w` from the centre.
fn cube_point(face: u32, u: i32, v: i32, w: i32) -> vec3i {
  switch face {
    case 0u: { return vec3i(w, v, -u); }
    case 1u: { return vec3i(-w, v, u); }
    case 2u: { return vec3i(u, w, -v); }
    case 3u: { return vec3i(u, -w, v); }
    case 4u: { return vec3i(u, v, w); }
    default: { return vec3i(-u, v, -w); }
  }
}
