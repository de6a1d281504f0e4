// glTF's metal and roughness materials. Goes after studio.wgsl.

struct Material {
  color: vec4f,
  emission: vec3f, cutoff: f32,
  metal: f32, roughness: f32, bump: f32, occlusion: f32,
}

@group(1) @binding(0) var color_map: texture_2d<f32>;
@group(1) @binding(1) var color_sampler: sampler;
@group(1) @binding(2) var emission_map: texture_2d<f32>;
@group(1) @binding(3) var emission_sampler: sampler;
@group(1) @binding(4) var finish_map: texture_2d<f32>;
@group(1) @binding(5) var finish_sampler: sampler;
@group(1) @binding(6) var normal_map: texture_2d<f32>;
@group(1) @binding(7) var normal_sampler: sampler;
@group(1) @binding(8) var occlusion_map: texture_2d<f32>;
@group(1) @binding(9) var occlusion_sampler: sampler;
@group(1) @binding(10) var<uniform> material: Material;

/// The last four are the columns of the part's matrix.
struct Vertex {
  @location(0) position_u: vec4f, @location(1) normal_v: vec4f, @location(2) color: vec4f,
  @location(3) x: vec4f, @location(4) y: vec4f, @location(5) z: vec4f, @location(6) origin: vec4f,
}

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) at: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
  @location(3) color: vec4f,
}

fn place(in: Vertex) -> vec3f {
  return (mat4x4f(in.x, in.y, in.z, in.origin) * vec4f(in.position_u.xyz, 1)).xyz;
}

/// Zero stays zero.
fn unit(v: vec3f) -> vec3f { return v * inverseSqrt(max(dot(v, v), 1e-36)); }

@vertex fn shadow(in: Vertex) -> @builtin(position) vec4f {
  return vec4f(seen_by_lamp(place(in)), 1);
}

@vertex fn vertex(in: Vertex) -> Corner {
  let at = place(in);
  let seen = (at - eye()) * camera();
  let cofactors = mat3x3f(cross(in.y.xyz, in.z.xyz), cross(in.z.xyz, in.x.xyz),
                          cross(in.x.xyz, in.y.xyz));
  let normal = unit(cofactors * in.normal_v.xyz) * sign(dot(cofactors[0], in.x.xyz));
  return Corner(vec4f(seen.xy * lens(), 0.02, -seen.z), at, normal,
                vec2f(in.position_u.w, in.normal_v.w), in.color);
}

/// The tangents come from how the texture lies on the screen.
fn bumped(normal: vec3f, in: Corner, facing: f32) -> vec3f {
  let slope = 2 * textureSample(normal_map, normal_sampler, in.uv).xyz - 1;
  let across = cross(normal, dpdy(in.at));
  let down = cross(dpdx(in.at), normal);
  let along_u = unit(across * dpdx(in.uv.x) + down * dpdy(in.uv.x));
  let along_v = unit(across * dpdx(in.uv.y) + down * dpdy(in.uv.y));
  return unit(facing * material.bump * (slope.x * along_u - slope.y * along_v) + slope.z * normal);
}

/// GGX, with Hammon's approximation of Smith's term.
fn gloss(normal: vec3f, to_eye: vec3f, roughness: f32) -> f32 {
  let alpha = roughness * roughness;
  let lit = saturate(dot(normal, to_lamp));
  let seen = saturate(dot(normal, to_eye));
  let halfway = saturate(dot(normal, normalize(to_lamp + to_eye)));
  let spread = alpha / (halfway * halfway * (alpha * alpha - 1) + 1);
  return spread * spread * 0.5 / max(mix(2 * lit * seen, lit + seen, alpha), 1e-3);
}

@fragment fn fragment(in: Corner, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
  let color = material.color * in.color * textureSample(color_map, color_sampler, in.uv);
  let emission = material.emission * textureSample(emission_map, emission_sampler, in.uv).rgb;
  let finish = textureSample(finish_map, finish_sampler, in.uv);
  let open = mix(1, textureSample(occlusion_map, occlusion_sampler, in.uv).r, material.occlusion);
  let metal = material.metal * finish.b;
  let roughness = clamp(material.roughness * finish.g, 0.08, 1);

  let facing = select(-1.0, 1.0, is_front);
  let face = unit(cross(dpdy(in.at), dpdx(in.at)));
  let rounded = select(face, facing * unit(in.normal), any(in.normal != vec3f(0)));
  let normal = bumped(rounded, in, facing);
  if color.a < material.cutoff { discard; }

  let to_eye = normalize(eye() - in.at);
  let matte = color.rgb * (1 - metal);
  let head_on = mix(vec3f(0.04), color.rgb, metal);
  let grazing = pow(1.0001 - saturate(dot(normal, to_eye)), 5) * (1 - roughness);
  let ambient = matte * room(normal, 1) +
                mix(head_on, vec3f(1), grazing) * room(reflect(-to_eye, normal), roughness);
  let lamp = vec3f(1.1, 1.02, 0.92) * saturate(dot(normal, to_lamp)) *
             unshadowed(in.at + 0.015 * rounded, 0.003);
  let direct = matte + head_on * gloss(normal, to_eye, roughness);
  return vec4f(open * ambient + lamp * direct + emission, color.a);
}
