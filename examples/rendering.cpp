// Draws a row of bars with no window, moves one, and checks the picture.

#include <cstdio>
#include <offstage/render.hpp>

namespace render = offstage::render;

namespace {

struct Bar {
  float height;
  float red, green, blue;
};

constexpr const char* bar_code = R"(
struct Out { @builtin(position) at: vec4f, @location(0) color: vec3f }

@vertex fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) column: u32,
                  @location(0) bar: vec4f) -> Out {
  let at = vec2f(f32(column + corner % 2) / 8, f32(corner / 2) * bar.x);
  return Out(vec4f(2 * at - 1, 0, 1), bar.yzw);
}

@fragment fn fragment(in: Out) -> @location(0) vec4f { return vec4f(in.color, 1); }
)";

render::Graph bar_chart() {
  render::Graph graph{.id = "chart"};
  graph.resources.buffers = {{.id = "instances", .array = "bars", .usage = {"vertex"}}};
  graph.pipelines.render = {{.id = "bar",
                             .code = bar_code,
                             .vertex = {.buffers = {{sizeof(Bar), "instance", {{"float32x4"}}}}},
                             .fragment = {.targets = {{"canvas"}}},
                             .primitive = {.topology = "triangle-strip"}}};
  graph.passes = {{.id = "draw",
                   .pipeline = "bar",
                   .color = {{"canvas"}},
                   .vertex_buffers = {{0, "instances"}},
                   .draw = {.vertices = 4, .instances = 8}}};
  return graph;
}

}  // namespace

int main() {
  render::Renderer renderer({.size = {640, 480}});
  const render::Rows bars = renderer.create_rows({"bars", 8, sizeof(Bar)}).get().value();
  for (Bar& bar : bars.write<Bar>()) bar = {0.5F, 1, 0.5F, 0};
  renderer.publish();
  if (const auto shown = renderer.show(bar_chart()).get(); !shown) {
    std::fprintf(stderr, "%s: %s\n", shown.error().detail.c_str(), shown.error().message.c_str());
    return 1;
  }

  bars.write<Bar>(0, 1)[0].height = 1;
  renderer.publish();

  renderer.draw_frame();
  const render::Picture picture = renderer.read_picture().get().value();
  const auto red_at_top = [&](std::size_t x) { return picture.data[4 * x]; };
  return red_at_top(40) == 255 && red_at_top(120) == 0 ? 0 : 1;
}
