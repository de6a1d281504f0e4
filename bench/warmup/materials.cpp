#include "materials.hpp"

#include <array>
#include <format>
#include <string_view>

namespace bench {
namespace {

using namespace offstage::gpu;

/// A forward renderer's surface: skinning, a normal map, filtered shadows and a loop over lights
/// with a GGX lobe. The bits of `variant` choose what comes on top.
constexpr std::string_view surface_code = R"(
struct Light { place: vec4f, color: vec4f }
struct Scene { lights: u32, taps: u32, octaves: u32, bones: u32, light: array<Light, 4>, bone: array<mat4x4f, 4> }
@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var maps: texture_2d_array<f32>;
@group(0) @binding(2) var filtered: sampler;
struct Varying { @builtin(position) at: vec4f, @location(0) place: vec3f, @location(1) uv: vec2f }

const pi = 3.14159265;
const has_coat = (variant & 1) != 0;
const has_sheen = (variant & 2) != 0;
const has_wear = (variant & 4) != 0;
const has_fog = (variant & 8) != 0;
const has_film = (variant & 16) != 0;
const has_wind = (variant & 32) != 0;

@vertex fn vertex(@builtin(vertex_index) i: u32) -> Varying {
  let uv = vec2f(f32(i / 2), f32(i % 2));
  let rest = vec4f((vec2f(variant % 20, variant / 20) + 0.3 + uv * 0.4) / vec2f(10, 5) - 1, 0.5, 1);
  var place = rest;
  for (var b = 0u; b < scene.bones; b++) { place += scene.bone[b] * rest * (salt + uv.x); }
  if has_wind { place.x += 0.004 * sin(place.y * 9 + salt); }
  return Varying(place, place.xyz, uv);
}

fn hash(p: vec2f) -> f32 { return fract(dot(fract(p * 0.1031) + salt, p.yx + 33.33) * 17.17); }
fn noise(p: vec2f) -> f32 {
  let cell = floor(p);
  let f = smoothstep(vec2f(0), vec2f(1), fract(p));
  return mix(mix(hash(cell), hash(cell + vec2f(1, 0)), f.x),
             mix(hash(cell + vec2f(0, 1)), hash(cell + 1), f.x), f.y);
}
fn fresnel(f0: vec3f, vh: f32) -> vec3f { return f0 + (1 - f0) * pow(1 - vh, 5); }
fn ggx(nh: f32, nl: f32, nv: f32, roughness: f32) -> f32 {
  let a2 = pow(roughness, 4);
  let d = nh * nh * (a2 - 1) + 1;
  let shadowing = nl * sqrt(nv * nv * (1 - a2) + a2) + nv * sqrt(nl * nl * (1 - a2) + a2);
  return a2 / (pi * d * d) * 0.5 / max(shadowing, 1e-4);
}
fn shadow(place: vec3f) -> f32 {
  var lit = 0.0;
  for (var tap = 0u; tap < scene.taps; tap++) {
    let angle = f32(tap) * 2.4 + salt;
    let uv = place.xy + vec2f(cos(angle), sin(angle)) * sqrt(f32(tap)) * 0.002;
    lit += step(place.z, textureSampleLevel(maps, filtered, uv, 2, 0).r);
  }
  return lit / f32(scene.taps);
}

@fragment fn fragment(in: Varying) -> @location(0) vec4f {
  let base = textureSample(maps, filtered, in.uv, 0);
  let bump = textureSample(maps, filtered, in.uv, 1);
  var albedo = base.rgb * (0.55 + 0.45 * cos(vec3f(0, 2, 4) + variant));
  var roughness = clamp(base.a * (0.2 + salt), 0.05, 1);
  if has_wear {
    var wear = 0.0;
    for (var k = 0u; k < scene.octaves; k++) { wear += noise(in.uv * f32(4u << k)) / f32(2u << k); }
    albedo *= 1 - 0.5 * wear;
    roughness = mix(roughness, 1, wear);
  }
  let frame = mat3x3f(normalize(dpdx(in.place)), normalize(dpdy(in.place)), vec3f(0, 0, 1));
  let n = normalize(frame * (bump.xyz * 2 - 1));
  let v = normalize(vec3f(0, 0, 3) - in.place);
  let nv = max(dot(n, v), 1e-3);
  var f0 = mix(vec3f(0.04), albedo, bump.a);
  if has_film { f0 *= 0.6 + 0.4 * cos(vec3f(11, 13, 17) * sqrt(1 - (1 - nv * nv) / 1.8)); }
  let lit = shadow(in.place);
  var color = albedo * mix(vec3f(0.02), vec3f(0.1, 0.15, 0.2), n.y * 0.5 + 0.5);
  for (var k = 0u; k < scene.lights; k++) {
    let to_light = scene.light[k].place.xyz - in.place;
    let l = normalize(to_light);
    let h = normalize(l + v);
    let nl = saturate(dot(n, l));
    let nh = saturate(dot(n, h));
    let vh = saturate(dot(v, h));
    let f = fresnel(f0, vh);
    var lobe = albedo * (1 - f) * (1 - bump.a) / pi + f * ggx(nh, nl, nv, roughness);
    if has_sheen { lobe += (2 + 1 / roughness) * pow(1 - nh * nh, 0.5 / roughness) / (8 * pi); }
    if has_coat { lobe = mix(lobe, vec3f(ggx(nh, nl, nv, 0.1)), fresnel(vec3f(0.04), vh)); }
    color += lobe * scene.light[k].color.rgb * nl * lit / dot(to_light, to_light);
  }
  if has_fog { color = mix(vec3f(0.3, 0.4, 0.5), color, exp(-0.2 * length(in.place))); }
  return vec4f(color, 1);
})";

Bindings make_bindings(const Device& device) {
  struct Scene {
    std::array<std::uint32_t, 4> counts{4, 4, 4, 4};
    std::array<float, 32> lights{1, 1,  2, 0, 9, 8, 7, 0, -1, 1,  2, 0, 2, 3, 5, 0,
                                 1, -1, 2, 0, 4, 1, 1, 0, -1, -1, 2, 0, 1, 3, 1, 0};
    std::array<float, 64> bones{};
  };
  const std::array<Scene, 1> scene{};
  const auto buffer = make_buffer(device, {.size = sizeof scene, .usage = WGPUBufferUsage_Uniform});
  write_buffer(device, buffer, std::as_bytes(std::span(scene)));

  constexpr std::uint32_t side = 64;
  const Texture maps =
      make_texture(device, {.width = side,
                            .height = side,
                            .layers = 3,
                            .usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst});
  const std::vector texels(std::size_t{4} * side * side, std::byte{200});
  for (const std::uint32_t layer : {0, 1, 2}) write_texture(device, maps, texels, {.layer = layer});
  const Sampler filtered =
      make_sampler(device, {.magnify = WGPUFilterMode_Linear, .minify = WGPUFilterMode_Linear});
  return {{0, 0, Slice{buffer}}, {0, 1, make_view(device, maps)}, {0, 2, filtered}};
}

}  // namespace

std::vector<Draw> make_materials(const Device& device, int count, std::uint32_t salt) {
  const Bindings bindings = make_bindings(device);
  std::vector<Draw> draws;
  for (int variant = 0; variant < count; ++variant) {
    // Each is another float, from 0.5 to 1.
    const double salted = 0.5 + (salt + variant) % (1U << 23U) / double{1U << 24U};
    const RenderSpec spec{.label = std::format("material {}", variant),
                          .code = std::format("const variant = {};\nconst salt = {:.9f};{}",
                                              variant, salted, surface_code),
                          .primitive = {.topology = WGPUPrimitiveTopology_TriangleStrip}};
    draws.push_back({.program = Program(spec), .bindings = bindings, .count = 4});
  }
  return draws;
}

int materials_shown(const Image& picture) {
  constexpr std::size_t columns = 20;
  constexpr std::size_t rows = 10;
  const std::vector<std::uint8_t> levels = picture.rgba8().value();
  int shown = 0;
  for (std::size_t place = 0; place < columns * rows; ++place) {
    const std::size_t x = (place % columns * 2 + 1) * picture.width / (2 * columns);
    const std::size_t y = (place / columns * 2 + 1) * picture.height / (2 * rows);
    const std::uint8_t* const pixel = &levels[4 * (y * picture.width + x)];
    if (pixel[0] + pixel[1] + pixel[2] > 0) ++shown;
  }
  return shown;
}

}  // namespace bench
