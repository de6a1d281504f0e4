// A unit vector in f32 is good to half a metre on an Earth, and a lattice may have cells of two. So
// a direction is a point of a grid plus a small remainder, and the grid's share is worked out in
// integers, which a compiler may not reorder or fuse as it may floats. The result depends on the
// sample alone, so tiles that share a vertex agree on it exactly.

const grid = 32768.0;

// `coarse / grid + fine`.
struct Direction {
  coarse: vec3i,
  fine: vec3f,
}

// `point` is on the cube, in 2^-29ths.
fn direction_through(point: vec3i) -> Direction {
  let size = length(vec3f(point) / 536870912.0);
  let coarse = vec3i(round(vec3f(point) * (grid / 536870912.0 / size)));
  let near = vec3f(coarse) / grid;
  // The products wrap round, but their differences fit.
  let twist = vec3f(coarse.yzx * point.zxy - coarse.zxy * point.yzx) / (grid * 536870912.0);
  let excess = f32(dot(coarse, coarse) - 1073741824) / 1073741824.0;
  let aside = cross(twist, near) / ((1 + excess) * size);
  return Direction(
    coarse, aside + near * (0.375 * excess * excess - 0.5 * (excess + dot(aside, aside))));
}

fn vector_of(direction: Direction) -> vec3f {
  return vec3f(direction.coarse) / grid + direction.fine;
}

// It keeps its digits however close the two are.
fn offset_from(origin: vec3f, direction: Direction) -> vec3f {
  let rounded = round(origin * grid);
  return vec3f(direction.coarse - vec3i(rounded)) / grid +
         (direction.fine - (origin * grid - rounded) / grid);
}

// The nearest point of a lattice, and the way from it.
struct Position {
  cell: vec3i,
  offset: vec3f,
}

fn locate(index: u32, direction: Direction) -> Position {
  let x = body.lattices[index].x;
  let y = body.lattices[index].y;
  let z = body.lattices[index].z;
  let h = direction.coarse;
  let middle = vec3i(dot(x.middle, h), dot(y.middle, h), dot(z.middle, h));
  let whole = vec3i(dot(x.whole, h), dot(y.whole, h), dot(z.whole, h)) + (middle >> vec3u(16));
  let part = vec3f(middle & vec3i(65535)) / 65536 + vec3f(h) * mat3x3f(x.rest, y.rest, z.rest) +
             vec3f(x.shift, y.shift, z.shift) + direction.fine * mat3x3f(x.plain, y.plain, z.plain);
  let carry = round(part);
  return Position(whole + vec3i(carry), part - carry);
}

// One octave, not yet scaled by its amplitude. The slope is per cell, in body axes.
fn noise(index: u32, direction: Direction) -> Sloped {
  let position = locate(index, direction);
  let found = gradient_noise(position.cell, position.offset + 0.5, body.lattices[index].seed);
  let axes = mat3x3f(
    body.lattices[index].x.plain, body.lattices[index].y.plain, body.lattices[index].z.plain);
  return Sloped(found.value, axes * found.slope / body.lattices[index].frequency);
}

// Each octave is damped by the slope so far.
fn eroded(octaves: Span, direction: Direction, damping: f32) -> f32 {
  var sum = 0.0;
  var slope = vec3f();
  for (var k = octaves.first; k < octaves.end; k++) {
    let octave = noise(k, direction);
    let kept = 1 / (1 + damping * dot(slope, slope));
    sum += octave.value * kept * body.lattices[k].amplitude;
    slope += octave.slope * kept;
  }
  return sum;
}

fn fractal(octaves: Span, direction: Direction) -> f32 {
  var sum = 0.0;
  for (var k = octaves.first; k < octaves.end; k++) {
    sum += noise(k, direction).value * body.lattices[k].amplitude;
  }
  return sum;
}

fn ridged(octaves: Span, direction: Direction) -> f32 {
  var sum = 0.0;
  var total = 0.0;
  var footing = 1.0;
  for (var k = octaves.first; k < octaves.end; k++) {
    let crest = square(max(1 - 1.3 * abs(noise(k, direction).value), 0)) * footing;
    sum += crest * body.lattices[k].amplitude;
    total += body.lattices[k].amplitude;
    footing = min(0.25 + crest * 1.5, 1);
  }
  return sum / total;
}
