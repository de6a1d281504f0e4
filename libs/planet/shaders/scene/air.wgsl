// Light in the air, from the tables of `render.bakeAtmosphere`. Lengths are in radii of the body,
// and the sun's irradiance is pi, so that white ground facing it has a radiance of 1.

@group(0) @binding(1) var smooth_sampler: sampler;
@group(0) @binding(2) var transmittance: texture_2d<f32>;
@group(0) @binding(3) var rescattering: texture_2d<f32>;

fn look_up(table: texture_2d<f32>, x: f32, radius: f32) -> vec3f {
  let size = vec2f(textureDimensions(table));
  let place = vec2f(x, sqrt(saturate((radius - 1) / (frame.top_ratio - 1))));
  return textureSampleLevel(table, smooth_sampler, (place * (size - 1) + 0.5) / size, 0).rgb;
}

// `cosine` is of the sun's zenith angle there.
fn sunlight(radius: f32, cosine: f32) -> vec3f {
  let horizon = -sqrt(max(1 - 1 / (radius * radius), 0));
  let risen = ramp(cosine - horizon, -0.01, 0.01);
  if frame.top_ratio == 0 { return vec3f(risen); }
  return look_up(transmittance, sqrt(saturate((cosine - horizon) / (1 - horizon))), radius) * risen;
}

// The mean radiance of the sky, as level ground gets it.
fn skylight(radius: f32, cosine: f32) -> vec3f {
  if frame.top_ratio == 0 { return vec3f(); }
  let scattered = 1 - look_up(transmittance, 0.7, radius);
  return scattered * (0.3 * sunlight(radius + frame.rayleigh_height, cosine) +
                      pi * look_up(rescattering, 0.5 + 0.5 * cosine, radius));
}

struct Haze {
  light: vec3f,
  kept: vec3f,
}

// Between the eye and `far` along a unit vector, in air of that share of its true density.
fn haze(ray: vec3f, far: f32, density: f32) -> Haze {
  var sum = Haze(vec3f(), vec3f(1));
  let eye = frame.zenith * (1 + frame.altitude / frame.radius);
  let lowest = -dot(eye, ray);
  let room = square(frame.top_ratio) - dot(cross(eye, ray), cross(eye, ray));
  if room <= 0 { return sum; }
  let start = max(lowest - sqrt(room), 0);
  let end = min(lowest + sqrt(room), far);
  if end <= start { return sum; }

  let toward_sun = dot(ray, frame.sun);
  let gas_phase = 3.0 / 16 * (1 + toward_sun * toward_sun);
  const forwardness = 0.7;
  let dust_phase = 0.25 * (1 - forwardness * forwardness) *
                   pow(1 + forwardness * forwardness - 2 * forwardness * toward_sun, -1.5);

  // The steps are shortest where the ray is lowest.
  const steps = 10;
  let middle = clamp(lowest, start, end);
  let before = sqrt(middle - start);
  let stride = (before + sqrt(end - middle)) / steps;
  for (var k = 0; k < steps; k++) {
    let root = vec3f(0, 0.5, 1) * stride + (f32(k) * stride - before);
    let along = root * abs(root);
    let at = eye + ray * (middle + along.y);
    let radius = max(length(at), 1);
    let gas = frame.rayleigh * exp((1 - radius) / frame.rayleigh_height);
    let dust = frame.aerosol * exp((1 - radius) / frame.aerosol_height);
    let cosine = dot(normalize(at), frame.sun);
    let source = sunlight(radius, cosine) * (gas * gas_phase + dust * dust_phase) /
                   max(gas + dust, vec3f(1e-12)) +
                 pi * look_up(rescattering, 0.5 + 0.5 * cosine, radius);
    let passed = exp(-(gas + dust) * (density * (along.z - along.x)));
    sum.light += sum.kept * (1 - passed) * source;
    sum.kept *= passed;
  }
  return sum;
}
