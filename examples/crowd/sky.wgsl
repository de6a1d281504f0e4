// The sun and the haze around it, in linear light. Goes after camera.wgsl.

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) ray: vec3f,
  @location(1) @interpolate(flat) sun: vec3f,
}

@vertex fn vertex(@builtin(vertex_index) corner: u32) -> Corner {
  let clip = vec2f(f32(corner % 2), f32(corner / 2)) * 4 - 1;
  return Corner(vec4f(clip, 0, 1), vec3f(clip / lens(), 1), camera().sun);
}

@fragment fn fragment(in: Corner) -> @location(0) vec4f {
  // In the sun's radii, from its middle.
  let off = distance(normalize(in.ray) * length(in.sun), in.sun) / sun_radius;
  let disc = vec3f(14, 9, 4.5) * (1 - smoothstep(0.96, 1, off));
  let corona = vec3f(1.3, 0.42, 0.12) / (1 + off * off * off);
  let haze = vec3f(0.035, 0.022, 0.075) / (1 + 0.04 * off * off);
  return vec4f(disc + corona + haze + vec3f(0.001, 0.002, 0.006), 1);
}
