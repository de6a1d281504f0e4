// Compiled once for each struct, as CASE, by tests that expect an error.
#include <cstdint>
#include <string_view>

#include "offstage/detail/type_of.hpp"

class Secretive {
 public:
  int value() const { return value_; }

 private:
  int value_ = 0;
};

struct Padded {
  std::uint8_t material;
  float density;
};

struct Pointer {
  const char* text;
};
struct View {
  std::vector<std::string_view> words;
};
struct NonAggregate {
  Secretive secret;
};
struct ConstField {
  const int count = 1;
};
struct PaddedBuffer {
  offstage::Buffer<Padded> voxels;
};
struct NestedOptional {
  std::optional<std::optional<int>> maybe;
};
struct OptionalShared {
  std::optional<offstage::Shared<int>> maybe;
};
struct MisspeltOptionalField {
  int border;
  static constexpr std::array<std::string_view, 1> optional_fields{"boarder"};
};

#ifdef CASE
const offstage::detail::Type& refused = offstage::detail::type_of<CASE>();
#endif
