// A command line for a task of your own, whose request has a foreign type and an optional field.

#include <glm/vec3.hpp>
#include <offstage/cli.hpp>
#include <offstage/offstage.hpp>

template <>
struct offstage::Wire<glm::vec3> {
  static std::array<float, 3> to_wire(const glm::vec3& v) { return {v.x, v.y, v.z}; }
  static glm::vec3 from_wire(std::array<float, 3> a) { return {a[0], a[1], a[2]}; }
};

struct Scale {
  static constexpr std::string_view name = "point.scale";
  static constexpr int version = 1;
  struct Request {
    glm::vec3 point;
    float factor = 2;
    static constexpr std::array<std::string_view, 1> optional_fields{"factor"};
  };
  using Response = glm::vec3;
  static Response run(const Request& request, offstage::Context& /*context*/) {
    return request.point * request.factor;
  }
};

int main(int argc, char** argv) {
  return offstage::cli::main(argc, argv, offstage::registry<Scale>());
}
