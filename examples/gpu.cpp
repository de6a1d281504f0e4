// Draws through the GPU layer alone: it warms a row of materials behind a cover, while frames go
// on, and writes the first frame after that to gpu.png.

#include <cstdio>
#include <offstage/gpu.hpp>
#include <offstage/gpu/plate.hpp>

namespace gpu = offstage::gpu;

namespace {

constexpr const char* ball_code = R"(
@group(0) @binding(0) var<uniform> sun: vec4f;  // Its direction, and its strength.
override column: f32;
override metal: f32;
struct Varying { @builtin(position) at: vec4f, @location(0) normal: vec3f }

// A sphere of 64 by 32 quads.
@vertex fn vertex(@builtin(vertex_index) i: u32) -> Varying {
  var corners = array(vec2u(0, 0), vec2u(1, 0), vec2u(0, 1), vec2u(0, 1), vec2u(1, 0), vec2u(1, 1));
  let angle = vec2f(vec2u(i / 6 % 64, i / 384) + corners[i % 6]) * 3.14159265 / 32;
  let normal = vec3f(sin(angle.y) * cos(angle.x), cos(angle.y), sin(angle.y) * sin(angle.x));
  let place = normal * 0.44 + vec3f(column - 2, metal - 0.5, 0);
  return Varying(vec4f(place.x / 2.7, place.y / 1.2, 0.5 - place.z / 2, 1), normal);
}

@fragment fn fragment(in: Varying) -> @location(0) vec4f {
  let n = normalize(in.normal);
  let roughness = 0.2 + 0.13 * column;
  let paint = 0.45 + 0.4 * cos(vec3f(0, 2.1, 4.2) - column * 1.1);
  let a2 = pow(roughness, 4);
  let nh = dot(n, normalize(normalize(sun.xyz) + vec3f(0, 0, 1)));
  let highlight = a2 / (12.57 * pow(nh * nh * (a2 - 1) + 1, 2));
  let gloss = mix(mix(vec3f(0.04), paint, metal), vec3f(1), pow(saturate(1 - n.z), 5));
  let horizon = smoothstep(-roughness * roughness, roughness * roughness, 2 * n.z * n.y);
  let sky = mix(vec3f(0.08, 0.06, 0.05), vec3f(0.5, 0.6, 0.8), horizon);
  let light = sun.w * saturate(dot(n, normalize(sun.xyz)));
  let diffuse = paint * (1 - metal) * (0.06 + light / 3.14);
  return vec4f(diffuse + gloss * (sky + highlight * light), 1);
})";

std::vector<gpu::Draw> make_scene(const gpu::Device& device) {
  const std::array sun{-0.5F, 0.7F, 0.6F, 3.F};
  const gpu::Buffer light =
      gpu::make_buffer(device, {.size = 16, .usage = WGPUBufferUsage_Uniform});
  gpu::write_buffer(device, light, std::as_bytes(std::span(sun)));

  std::vector<gpu::Draw> scene;
  for (const double column : {0, 1, 2, 3, 4}) {
    for (const double metal : {0, 1}) {
      const gpu::RenderSpec ball{
          .label = "ball", .code = ball_code, .constants = {{"column", column}, {"metal", metal}}};
      scene.push_back({.program = gpu::Program(ball),
                       .bindings = {{.group = 0, .binding = 0, .resource = gpu::Slice{light}}},
                       .count = 64 * 32 * 6});
    }
  }
  return scene;
}

offstage::Result<void> show(const offstage::Inbox& inbox, const gpu::Device& device) {
  constexpr std::uint64_t usage = WGPUTextureUsage_RenderAttachment | WGPUTextureUsage_CopySrc;
  const gpu::Texture picture =
      gpu::make_texture(device, {.width = 900, .height = 400, .usage = usage});
  const gpu::View canvas = gpu::make_view(device, picture);
  const std::vector<gpu::Draw> scene = make_scene(device);

  gpu::Output output(device);
  output.install_tone_curve().exposure = 1.2F;

  const auto on_change = [](const gpu::Cover& cover) { std::puts(cover.text().c_str()); };
  gpu::Boot boot(inbox, {.on_change = on_change});
  boot.add("output", output.warm_up(canvas.format));
  boot.add("materials", gpu::warm_up(device, scene, output.shape()));
  boot.start();

  while (boot.cover().phase != gpu::Cover::Phase::done) {
    inbox.pump();
    gpu::Commands commands(device);
    output.render(commands, canvas, [&](gpu::Pass& pass) {
      for (const gpu::Draw& draw : scene) pass.draw(draw);
    });
    commands.submit();
    boot.frame_presented();
    // Presenting to a window would pace the loop.
    if (auto drawn = gpu::wait(inbox, device.idle()); !drawn) return drawn;
  }

  const gpu::PipelineStats stats = device.pipelines().stats();
  if (stats.ready != scene.size() + 1 || stats.builds_in_frame + device.unchecked_errors() != 0) {
    return offstage::failure("a pipeline or a frame went wrong");
  }
  return gpu::wait(inbox, gpu::read_texture(device, picture)).and_then([](const gpu::Image& image) {
    return gpu::write_png(image, "gpu.png");
  });
}

}  // namespace

int main() {
  const offstage::Inbox inbox;
  const offstage::Result<gpu::Device> device = gpu::wait(inbox, gpu::Device::request(inbox));
  const auto shown =
      device.and_then([&](const gpu::Device& opened) { return show(inbox, opened); });
  std::puts(shown ? "wrote gpu.png" : shown.error().message.c_str());
  return shown ? 0 : 1;
}
