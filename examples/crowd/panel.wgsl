// Lays a texture over the canvas's top left corner, texel for pixel.

@group(0) @binding(0) var panel: texture_2d<f32>;

@vertex fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(f32(corner % 2), f32(corner / 2)) * 4 - 1, 0, 1);
}

@fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
  return textureLoad(panel, vec2u(at.xy), 0);
}
