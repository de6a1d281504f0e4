#pragma once

namespace offstage {

/// Specialise this to send a type that cannot be reflected, as another type that can:
///
///     template <>
///     struct offstage::Wire<glm::vec3> {
///       static std::array<float, 3> to_wire(const glm::vec3& v) { return {v.x, v.y, v.z}; }
///       static glm::vec3 from_wire(std::array<float, 3> a) { return {a[0], a[1], a[2]}; }
///     };
///
/// `from_wire` may return a `Result`, to refuse a value. Any thread may call either function.
template <class T>
struct Wire {};

}  // namespace offstage
