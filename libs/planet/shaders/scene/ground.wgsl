// The colour and the light of land and water.

// Noise from a few pixels wide to a few dozen, for what is too small for a tile's cells.
fn grain_at(position: vec3f, footprint: f32) -> Sloped {
  const count = 5;
  let finest = clamp(log2(1.5 * footprint / finest_grain), 0, grain_octaves - count - 1);
  var sum = Sloped();
  for (var k = 0; k < count; k++) {
    let octave = i32(finest) + k;
    let at = position / (finest_grain * exp2(f32(octave))) + frame.phases[octave].xyz;
    let cell = floor(at);
    let found = gradient_noise(vec3i(cell) & vec3i(grain_period - 1), at - cell, u32(octave));
    let rank = f32(k) + 1 - fract(finest);
    let weight = saturate(rank) * saturate(count - rank) * (1 - 0.6 * ramp(f32(octave), 13, 18));
    sum = Sloped(sum.value + found.value * weight, sum.slope + found.slope * weight);
  }
  return sum;
}

// How much of it there is. The grain frays its edge.
fn frayed(share: f32, grain: f32) -> f32 {
  return saturate(share + grain * share * (1 - share));
}

fn albedo_of(in: Ground, steepness: f32, grain: f32) -> vec3f {
  var colour = mix(frame.dark_soil, frame.pale_soil, ramp(in.cover.z + 0.05 * grain, 0.8, 0.25));
  colour *= 1 - 0.55 * in.life.x;
  colour = mix(colour, frame.rock * 0.42, 0.85 * frayed(in.cover.y, grain));
  let biota = in.life.y / in.life.z;
  let leaves = mix(vec3f(0.15, 0.14, 0.05), vec3f(0.034, 0.062, 0.02),
                   ramp(biota + 0.2 * grain, 0.4, 1.15));
  colour = mix(colour, leaves, frayed(ramp(biota, 0, 0.55), 1.2 * grain));
  let bare = ramp(steepness + 0.05 * grain, 0.2, 0.55);
  colour = mix(colour, frame.rock, 0.8 * bare);
  let beach = ramp(in.metres.x - frame.sea + 0.6 * grain, 2.5, 0.8) * ramp(in.metres.z, 300, 30);
  colour = mix(colour, frame.pale_soil, beach);
  colour = mix(colour, 2 * frame.pale_soil, 0.5 * frayed(in.cover.x, grain));
  let ice = frayed(in.cover.w, 0.6 * grain) * (1 - 0.45 * bare);
  return mix(colour * (1 + 0.13 * grain), vec3f(0.7, 0.75, 0.8), ice);
}

// A river that is narrower than a cell shows as a faint line, from the wetness of its banks.
fn thin_river(in: Ground) -> f32 {
  let cells_away = (1 - in.life.x) * 0.005 * frame.radius / in.metres.z;
  return ramp(cells_away, 0.75, 0.2) * ramp(in.life.x, 0.76, 0.84) * ramp(in.metres.z, 300, 900) *
         ramp(in.metres.y, 0, -20) * 0.8;
}

fn water_light(in: Ground, view: vec3f, normal: vec3f, bed: vec3f, sun: vec3f, sky: vec3f,
               roughness: f32) -> vec3f {
  let depth = select(20, in.metres.y, in.metres.y > -1);
  let body = mix(vec3f(0.004, 0.014, 0.036), vec3f(0.012, 0.042, 0.062), exp(-depth / 150));
  let colour = mix(body, bed, exp(-(depth + 1) * vec3f(0.6, 0.32, 0.3)));
  let middle = normalize(view + frame.sun);
  let spread = square(roughness);
  let facets = spread / square(square(dot(normal, middle)) * (spread - 1) + 1);
  let glint = facets * (0.02 + 0.98 * pow(saturate(1 - dot(view, middle)), 5)) /
              (4 * max(dot(normal, view), 0.25));
  let mirror = 0.02 + 0.6 * pow(saturate(1 - dot(normal, view)), 5);
  return mix(colour * (sun * saturate(dot(in.up, frame.sun)) + sky), 1.6 * sky, mirror) + sun * glint;
}

@fragment fn fragment(in: Ground) -> @location(0) vec4f {
  let shore = max(fwidth(in.metres.y), 1e-3);
  let far = length(in.position);
  let view = -in.position / far;
  let up = normalize(in.up);
  let footprint = far * frame.pixel / sqrt(max(abs(dot(view, normalize(up - in.slope))), 0.05));
  let grain = grain_at(in.position, footprint);
  let bumps = grain.slope - up * dot(grain.slope, up);

  let radius = max(1 + in.metres.x / frame.radius, 1);
  let sun_cosine = dot(up, frame.sun);
  let sun = sunlight(radius + 1e-3, sun_cosine);
  let sky = skylight(radius, sun_cosine);

  // Wide cells average their slopes away, and this gives a little of them back.
  let slope = in.slope * (1.3 + 3 * ramp(log2(in.metres.z), 7, 15));
  let steepness = length(in.slope);
  let normal = normalize(up - slope - bumps * (0.012 + 0.025 * ramp(footprint, 1, 0.02) +
                                                0.2 * min(length(slope), 0.25)));
  let albedo = albedo_of(in, steepness, grain.value);
  // Dust sends light back where it came from, which keeps a full moon bright to its edge.
  let facing = saturate(dot(normal, frame.sun));
  let lit = mix(facing, 2 * facing / (facing + saturate(dot(normal, view)) + 0.25), frame.dustiness);
  var light = albedo * (sun * lit + (sky + 0.02 * saturate(4 * sun_cosine + 0.3)));

  let is_frozen = ramp(in.cover.w + 0.2 * grain.value * in.cover.w, 0.3, 0.7);
  let water = max(saturate(in.metres.y / shore + 0.5), thin_river(in));
  if water > 0 {
    let calm = ramp(log2(footprint), 6, 0);
    let waves = normalize(up - bumps * (0.025 * calm));
    let open = water_light(in, view, waves, albedo, sun, sky, mix(0.26, 0.1, calm));
    light = mix(light, mix(open, albedo * (sun * saturate(sun_cosine) + sky), is_frozen), water);
  }
  // True haze would wash the ground out, so only the limb gets all of it.
  let air = haze(-view, far / frame.radius, mix(0.3, 1, ramp(dot(view, up), 0.3, 0)));
  return vec4f((light * air.kept + air.light) * frame.exposure, 1);
}
