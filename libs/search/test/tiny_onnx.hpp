#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// Writes small ONNX models, by the field numbers of onnx.proto.
namespace tiny_onnx {

inline std::string varint(std::uint64_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
  return bytes + static_cast<char>(number);
}
inline std::string field(int id, std::int64_t number) { return varint(id << 3) + varint(number); }
inline std::string field(int id, const std::string& bytes) {
  return varint(id << 3 | 2) + varint(bytes.size()) + bytes;
}

enum Element : std::uint8_t { float32 = 1, int64 = 7 };

/// The first dimension of a tensor that takes any batch.
inline constexpr int any = -1;

/// The input times a matrix. Each row of that matrix is `weights`.
struct Output {
  std::string name;
  std::vector<float> weights;
  Element element = float32;
};

struct Model {
  std::string input = "obs";
  std::vector<int> shape;
  std::vector<Output> outputs;
  Element element = float32;

  std::string bytes() const {
    int width = 1;
    for (std::size_t i = 1; i < shape.size(); ++i) width *= shape[i];
    std::string graph = field(2, "tiny") + field(11, port(input, element, shape)) +
                        cast(input, "floats", float32) + node("Flatten", {"floats"}, "flat");
    for (const Output& output : outputs) {
      const std::string& name = output.name;
      const auto count = static_cast<int>(output.weights.size());
      std::string matrix;
      for (int row = 0; row < width; ++row) {
        matrix.append(reinterpret_cast<const char*>(output.weights.data()), count * sizeof(float));
      }
      graph += field(5, field(1, width) + field(1, count) + field(2, float32) +
                            field(8, name + ".w") + field(9, matrix));
      graph += node("MatMul", {"flat", name + ".w"}, name + ".sum");
      graph += cast(name + ".sum", name, output.element);
      graph += field(12, port(name, output.element, {shape[0], count}));
    }
    return field(1, 8) + field(7, graph) + field(8, field(2, 17));  // IR 8, opset 17
  }

 private:
  static std::string port(const std::string& name, Element type, const std::vector<int>& sizes) {
    std::string dimensions;
    for (const int size : sizes)
      dimensions += field(1, size == any ? field(2, "N") : field(1, size));
    return field(1, name) + field(2, field(1, field(1, type) + field(2, dimensions)));
  }

  static std::string node(const std::string& type, const std::vector<std::string>& from,
                          const std::string& to, const std::string& attribute = {}) {
    std::string inputs;
    for (const std::string& name : from) inputs += field(1, name);
    return field(1, inputs + field(2, to) + field(4, type) + attribute);
  }

  static std::string cast(const std::string& from, const std::string& to, Element type) {
    constexpr int integer = 2;
    return node("Cast", {from}, to, field(5, field(1, "to") + field(3, type) + field(20, integer)));
  }
};

}  // namespace tiny_onnx
