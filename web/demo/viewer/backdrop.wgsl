// A pool of light on the floor, with the model's shadow. Goes after studio.wgsl.

@group(0) @binding(3) var<uniform> floor_height: vec4f;

struct Corner { @builtin(position) clip: vec4f, @location(0) ray: vec3f }

@vertex fn vertex(@builtin(vertex_index) corner: u32) -> Corner {
  let clip = vec2f(f32(corner % 2), f32(corner / 2)) * 4 - 1;
  return Corner(vec4f(clip, 0, 1), camera() * vec3f(clip / lens(), -1));
}

@fragment fn fragment(in: Corner) -> @location(0) vec4f {
  let dark = vec3f(0.012, 0.016, 0.025);
  let drop = floor_height.x - eye().y;
  if drop >= 0 || in.ray.y >= 0 { return vec4f(dark, 1); }
  let at = eye() + in.ray * drop / in.ray.y;
  let pool = exp(-0.3 * dot(at.xz, at.xz)) * smoothstep(0, 0.6, -drop);
  return vec4f(dark + vec3f(0.075, 0.09, 0.12) * pool * (0.3 + 0.7 * unshadowed(at, 0.012)), 1);
}
