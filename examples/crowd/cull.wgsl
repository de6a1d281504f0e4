// Moves each shard along its orbit, and lists those that can be seen for an indirect draw.

struct Shard {
  radius: f32, phase: f32, height: f32, size: f32,
  color: vec3f, spin: f32,
}

/// In the eye's space.
struct Seen {
  center: vec3f, size: f32,
  turn: vec4f,
  color: vec3f, light: f32,
}

struct Draw { indices: u32, instances: atomic<u32> }

@group(0) @binding(2) var<storage> shards: array<Shard>;
@group(0) @binding(3) var<storage, read_write> seen: array<Seen>;
@group(0) @binding(4) var<storage, read_write> draw: Draw;

fn is_outside(center: vec3f, reach: f32) -> bool {
  let beyond = (abs(center.xy) * lens() - center.z) * inverseSqrt(lens() * lens() + 1);
  return max(beyond.x, beyond.y) > reach;
}

fn is_behind_sun(center: vec3f, sun: vec3f) -> bool {
  return dot(center - sun, sun) > 0 && length(cross(normalize(center), sun)) < sun_radius;
}

@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&shards) { return; }
  let shard = shards[id.x];
  let time = signals.elapsed;
  let eye = camera();

  // Kepler's third law, and a wave that winds outward.
  let angle = shard.phase + time * 14 * inverseSqrt(shard.radius) / shard.radius;
  let wave = 0.022 * shard.radius * sin(3 * angle + 0.22 * shard.radius - 0.7 * time);
  let place = vec3f(shard.radius * vec2f(cos(angle), sin(angle)), shard.height + wave);
  let center = eye.turn * place + eye.sun;
  // They shrink away, and do not hit the lens.
  let size = shard.size * smoothstep(1, 6, length(center));
  if is_outside(center, size) || is_behind_sun(center, eye.sun) { return; }

  let axis = eye.turn * normalize(sin(shard.phase * vec3f(91, 173, 257) + vec3f(0, 1, 2)));
  let half_turn = 40 * shard.phase + 0.5 * shard.spin * time;
  let turn = vec4f(axis * sin(half_turn), cos(half_turn));
  seen[atomicAdd(&draw.instances, 1)] = Seen(center, size, turn, shard.color, 34 / shard.radius);
}
