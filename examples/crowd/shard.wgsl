// Draws each shard that was seen as a long octahedron, lit by the sun. Goes after camera.wgsl.

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) at: vec3f,
  @location(1) @interpolate(flat) color: vec3f,
  /// Toward the sun, and how bright it is from here.
  @location(2) @interpolate(flat) light: vec4f,
}

/// Corners 0 to 5 lie along +x, -x, +y, -y, +z and -z.
@vertex fn vertex(@builtin(vertex_index) corner: u32, @location(0) center_size: vec4f,
                  @location(1) turn: vec4f, @location(2) color_light: vec4f) -> Corner {
  let axis = vec3f(vec3u(corner / 2) == vec3u(0, 1, 2)) * vec3f(0.5, 0.5, 1);
  let local = axis * (1 - 2 * f32(corner % 2)) * center_size.w;
  let at = center_size.xyz + local + 2 * cross(turn.xyz, cross(turn.xyz, local) + turn.w * local);
  let to_sun = normalize(camera().sun - center_size.xyz);
  return Corner(vec4f(at.xy * lens(), at.z - 0.5, at.z), at, color_light.rgb,
                vec4f(to_sun, color_light.a));
}

@fragment fn fragment(in: Corner) -> @location(0) vec4f {
  let normal = normalize(cross(dpdx(in.at), dpdy(in.at)));
  let facing = dot(normal, in.light.xyz);
  // Some light comes through the faces that are turned away.
  let diffuse = max(facing, 0) + 0.3 * facing * facing;
  let glint = pow(max(dot(reflect(normalize(in.at), normal), in.light.xyz), 1e-4), 48);
  let sunlight = vec3f(1, 0.8, 0.6) * in.light.w * (diffuse * in.color + 3 * glint);
  let skylight = vec3f(0.16, 0.22, 0.34) * (0.6 + 0.55 * normal.y) * in.color;
  return vec4f(sunlight + skylight, 1);
}
