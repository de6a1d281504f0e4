// Copies a table of the air into a texture that can be filtered, which 32-bit floats cannot.

@group(0) @binding(0) var bits: texture_2d<u32>;

@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(index / 2) * 4 - 1, f32(index % 2) * 4 - 1, 0, 1);
}

@fragment fn fragment(@builtin(position) at: vec4f) -> @location(0) vec4f {
  return bitcast<vec4f>(textureLoad(bits, vec2u(at.xy), 0));
}
