#include "support.hpp"

#include <cstring>
#include <stdexcept>

namespace offstage::gpu::test {

void end_test(const Error& error, std::source_location where) {
  throw std::runtime_error(where.file_name() + (':' + std::to_string(where.line())) + ": " +
                           error.message);
}

RenderSpec stripe_spec(int column, std::array<double, 4> color) {
  const auto [r, g, b, a] = color;
  return {.label = "stripe",
          .code = R"(
override column: f32; override z = 0.5;
override r: f32; override g: f32; override b: f32; override a: f32;
@vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
  return vec4f((column + f32(i / 2)) / 2 - 1, f32(i % 2) * 2 - 1, z, 1);
}
@fragment fn fragment() -> @location(0) vec4f { return vec4f(r, g, b, a); })",
          .constants = {{"column", column}, {"r", r}, {"g", g}, {"b", b}, {"a", a}},
          .primitive = {.topology = WGPUPrimitiveTopology_TriangleStrip}};
}

Draw stripe(int column, const Pixel& color) {
  const RenderSpec spec =
      stripe_spec(column, {color[0] / 255., color[1] / 255., color[2] / 255., 1});
  return {.program = Program(spec), .count = 4};
}

Draw broken_stripe() {
  RenderSpec spec = stripe_spec(3, {1, 1, 1, 1});
  spec.code += "\nconst wrong = no_such_value;";
  return {.program = Program(spec), .count = 4};
}

Dispatch counter(const Buffer& buffer) {
  const ComputeSpec spec{.label = "counter", .code = R"(
@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;
@compute @workgroup_size(1) fn main() { atomicAdd(&count, 1u); })"};
  return {.program = Program(spec), .bindings = {{0, 0, Slice{buffer}}}};
}

Buffer storage(const Device& device, const std::vector<std::uint32_t>& numbers,
               std::uint64_t usage) {
  Buffer buffer =
      make_buffer(device, {.size = std::uint64_t{4} * numbers.size(),
                           .usage = usage | WGPUBufferUsage_Storage | WGPUBufferUsage_CopySrc});
  write_buffer(device, buffer, std::as_bytes(std::span(numbers)));
  return buffer;
}

Job<std::vector<std::uint32_t>> numbers_in(const Device& device, const Buffer& buffer) {
  const std::vector<std::byte> bytes = AWAIT(read_buffer(device, buffer));
  std::vector<std::uint32_t> numbers(bytes.size() / 4);
  std::memcpy(numbers.data(), bytes.data(), bytes.size());
  co_return numbers;
}

Pixel pixel_at(const Image& image, std::uint32_t x, std::uint32_t y) {
  const Image one{1, 1, image.format, [&] {
                    const std::size_t size = image.texels.size() / image.width / image.height;
                    const auto texel =
                        std::span(image.texels).subspan(size * (y * image.width + x), size);
                    return std::vector(texel.begin(), texel.end());
                  }()};
  const std::vector<std::uint8_t> levels = one.rgba8().value();
  return {levels[0], levels[1], levels[2], levels[3]};
}

Job<void> OnLoop::take_turns(int turns) const {
  while (turns-- > 0) AWAIT(next_turn(inbox()));
}

Log into(std::vector<std::string>& lines) {
  return [&lines](LogLevel /*level*/, std::string_view line) { lines.emplace_back(line); };
}

Job<std::array<Pixel, 4>> OnDevice::columns() {
  const Image image = AWAIT(harness.read());
  const auto at = [&](std::uint32_t column) { return pixel_at(image, 16 * column + 8, 32); };
  co_return std::array{at(0), at(1), at(2), at(3)};
}

Job<void> OnDevice::run(const std::function<void()>& calls) {
  return harness.run([&] {
    calls();
    return Job<void>();
  });
}

}  // namespace offstage::gpu::test
