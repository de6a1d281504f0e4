// The camera and the light. The model has been fitted into the unit ball, and y is up.

struct View { aspect: f32, yaw: f32, pitch: f32, distance: f32 }

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

const to_lamp = normalize(vec3f(-0.35, 0.85, 0.5));

/// Its columns point right, up and back.
fn frame_of(back: vec3f) -> mat3x3f {
  let right = normalize(cross(vec3f(0, 1, 0), back));
  return mat3x3f(right, cross(back, right), back);
}

fn camera() -> mat3x3f {
  let level = cos(view.pitch);
  return frame_of(vec3f(level * sin(view.yaw), sin(view.pitch), level * cos(view.yaw)));
}

fn eye() -> vec3f { return camera()[2] * view.distance; }
fn lens() -> vec2f { return 3 * vec2f(1, view.aspect) / max(view.aspect, 1); }

/// Here and for the eye, a greater depth is nearer.
fn seen_by_lamp(at: vec3f) -> vec3f {
  return at * frame_of(to_lamp) * vec3f(0.9, 0.9, 0.4) + vec3f(0, 0, 0.5);
}

/// How much of the lamp reaches a point, averaged over a spiral of that radius.
fn unshadowed(at: vec3f, radius: f32) -> f32 {
  let place = seen_by_lamp(at);
  var sum = 0.0;
  for (var tap = 0.5; tap < 16; tap += 1) {
    let offset = radius * sqrt(tap / 16) * vec2f(cos(2.4 * tap), sin(2.4 * tap));
    let uv = place.xy * vec2f(0.5, -0.5) + 0.5 + offset;
    sum += textureSampleCompareLevel(shadow_map, shadow_sampler, uv, max(place.z, 0.01));
  }
  return sum / 16;
}

/// A dim room with three soft boxes, which spread out as the surface gets rougher.
fn room(direction: vec3f, roughness: f32) -> vec3f {
  let sharpness = mix(28, 1.5, sqrt(roughness));
  let toward = direction * mat3x3f(to_lamp, vec3f(0.9, 0.2, -0.39), vec3f(0.36, 0.1, 0.93));
  let boxes = exp(sharpness * (toward - 1)) * sharpness;
  let tints = mat3x3f(vec3f(0.2, 0.18, 0.15), vec3f(0.1, 0.15, 0.24), vec3f(0.07));
  let walls = mix(vec3f(0.04), vec3f(0.2, 0.23, 0.28), smoothstep(-0.4, 0.7, direction.y));
  return walls + tints * boxes;
}
