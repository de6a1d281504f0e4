// The stages of craters-inl.hpp, on the lattices of rungs-inl.hpp.

// A sample's place in the disc that a ball cuts from the ground.
struct Disc {
  // The square of the distance from the middle, in radii of the disc.
  outward: f32,
  // 0 if the sample is not in it.
  radius: f32,
  freshness: f32,
}

fn cut(offset: vec3f, ball_radius: f32, freshness: f32) -> Disc {
  let spare = square(ball_radius) - dot(offset, offset);
  if spare <= 0 { return Disc(); }
  let aside = cross(offset, here.up);
  let radius_squared = spare + dot(aside, aside);
  return Disc(dot(aside, aside) / radius_squared, sqrt(radius_squared), freshness);
}

// Of the ball in one of the eight cells round the nearest lattice point.
fn disc_at(rung: u32, position: Position, corner: u32) -> Disc {
  let step = vec3i(vec3u(corner, corner >> 1, corner >> 2) & vec3u(1)) - 1;
  let hash = hash_of(position.cell + step, body.lattices[rung].seed);
  if hash > body.lattices[rung].threshold { return Disc(); }
  let traits = hash * hash_first_round;
  let radius = mix(craters_least_size / 2, 0.5, f32(traits >> 24) / 256);
  let centre = vec3f(step) + (low_bytes(hash) + 0.5) / 256;
  return cut(centre - position.offset, radius, f32((traits >> 16) & 255) / 255);
}

fn crater_height(disc: Disc, shape: vec3f) -> f32 {
  const crest = craters_rim / craters_depth;
  const reach_squared = craters_reach * craters_reach;
  let out = disc.outward * reach_squared;
  let wall = crest + (out - 1) * (1 + crest) * shape.y;
  let bottom = square(max(1 - out * 18, 0)) * shape.z - 1;
  let bowl = -soft_min(-wall, -bottom, 0.25);
  let apron = square((1 - disc.outward) * (reach_squared / (reach_squared - 1)));
  let ejecta = apron * (0.2 * crest + 0.8 * crest * square(apron) * apron);
  let profile = soft_min(bowl, ejecta, 0.7 - 0.6 * disc.freshness);
  let kept = mix(craters_worn_depth, 1, square(disc.freshness) * disc.freshness);
  return profile * kept * disc.radius * (2 * shape.x / craters_reach);
}

fn stamp_ladder(rungs: Span) -> f32 {
  var metres = 0.0;
  for (var rung = rungs.first; rung < rungs.end; rung++) {
    let position = locate(rung, here.at);
    for (var corner = 0u; corner < 8; corner++) {
      let disc = disc_at(rung, position, corner);
      if disc.radius == 0 { continue; }
      metres += crater_height(disc, body.lattices[rung].shape) * body.lattices[rung].amplitude;
      here.ejecta += square(square(max(disc.freshness * 5 - 4, 0) * (1 - disc.outward)));
    }
  }
  return metres;
}

fn stage_basins() {
  let ragged = clamp(here.tint + here.rugged - 0.4, -1, 1);
  for (var k = 0u; k < band(band_basins).end; k++) {
    let basin = body.basins[k];
    var disc = cut(offset_from(basin.centre, here.at), basin.radius, basin.freshness);
    if disc.radius == 0 { continue; }
    disc.outward -= disc.outward * (1 - disc.outward) * ragged * 0.45;
    here.impacts += crater_height(disc, basin.shape) * body.radius;
  }
}

fn stage_craters() {
  let metres = stamp_ladder(band(band_craters));
  let lava = select(body.crater_density * (1 - body.iciness), 0, body.has_sea != 0);
  let shore = 0.025 * body.budget;
  let lowland = here.ground + here.impacts * 0.5 - craters_lava_line * body.continents_metres;
  here.basalt += ramp(lowland + metres * 0.2, shore, -shore) * (0.85 * lava);
  let exposed = 1 - ramp(lowland, shore, -shore) * (0.5 * lava);
  here.ground += soft_limit(here.impacts + metres * exposed, body.craters_metres);
}

fn stage_tail() {
  let tail = soft_limit(stamp_ladder(band(band_tail)), tail_crater_limit) +
             clamp(fractal(band(band_grit), here.at), -2, 2) * tail_grit_height;
  here.ground += tail * min(abs(here.ground - here.water) * 0.5, 1);
}
