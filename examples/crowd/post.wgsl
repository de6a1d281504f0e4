// Bloom, on a small texture, and the way from linear light to the canvas. Each fragment entry is
// a pass of its own.

@group(0) @binding(0) var smooth_sampler: sampler;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var bloom: texture_2d<f32>;

struct Corner { @builtin(position) clip: vec4f, @location(0) uv: vec2f }

@vertex fn vertex(@builtin(vertex_index) corner: u32) -> Corner {
  let uv = vec2f(f32(corner % 2), f32(corner / 2)) * 2;
  return Corner(vec4f(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), uv);
}

fn tap(uv: vec2f) -> vec3f { return textureSampleLevel(source, smooth_sampler, uv, 0).rgb; }

@fragment fn gather(in: Corner) -> @location(0) vec4f {
  let across = dpdx(in.uv) / 4;
  let down = dpdy(in.uv) / 4;
  let sum = tap(in.uv - across - down) + tap(in.uv + across - down) +
            tap(in.uv - across + down) + tap(in.uv + across + down);
  return vec4f(sum / 4, 1);
}

/// Each tap falls between two texels.
fn blur(uv: vec2f, texel: vec2f) -> vec4f {
  var sum = vec4f(tap(uv), 1) * 0.5;
  for (var offset = 1.5; offset < 10; offset += 2) {
    let weight = exp(-offset * offset / 36);
    sum += weight * vec4f(tap(uv - offset * texel) + tap(uv + offset * texel), 2);
  }
  return sum / sum.a;
}

@fragment fn blur_across(in: Corner) -> @location(0) vec4f { return blur(in.uv, dpdx(in.uv)); }
@fragment fn blur_down(in: Corner) -> @location(0) vec4f { return blur(in.uv, dpdy(in.uv)); }

@fragment fn develop(in: Corner) -> @location(0) vec4f {
  let light = textureLoad(source, vec2u(in.clip.xy), 0).rgb +
              0.3 * textureSampleLevel(bloom, smooth_sampler, in.uv, 0).rgb;
  let vignette = 1 - 1.1 * dot(in.uv - 0.5, in.uv - 0.5);
  let exposed = 1 - exp(-1.4 * vignette * light);
  // A little noise hides the bands in the dark sky.
  let dither = fract(dot(in.clip.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
  return vec4f(pow(exposed, vec3f(1 / 2.2)) + dither / 255, 1);
}
