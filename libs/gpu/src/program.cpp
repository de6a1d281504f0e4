#include <bit>
#include <boost/hash2/fnv1a.hpp>
#include <cmath>
#include <ranges>
#include <utility>

#include "formats.hpp"
#include "offstage/detail/type_of.hpp"
#include "program_state.hpp"
#include "text.hpp"
#include "wire/codec.hpp"

namespace offstage::gpu {
namespace detail {

struct Listed {
  Spec spec;
  std::vector<WGPUTextureFormat> colors;
  std::optional<WGPUTextureFormat> depth;
  std::uint32_t samples;
};

namespace {

namespace core = offstage::detail;

/// A list is this mark, a version byte, a checksum of the rest, and the entries as MessagePack.
constexpr std::string_view list_mark = "offstage pipelines\n";
constexpr std::byte list_version{1};

using Checksum = std::array<std::byte, 8>;

/// 64-bit FNV-1a, with its low byte first.
Checksum checksum_of(std::span<const std::byte> bytes) {
  boost::hash2::fnv1a_64 hash;
  hash.update(bytes.data(), bytes.size());
  static_assert(std::endian::native == std::endian::little);
  return std::bit_cast<Checksum>(hash.result());
}

/// The entries of a list that is whole.
Result<std::span<const std::byte>> unwrap(std::span<const std::byte> list) {
  const auto mark = std::as_bytes(std::span(list_mark));
  const std::size_t header = mark.size() + 1 + sizeof(Checksum);
  if (!std::ranges::equal(list | std::views::take(mark.size()), mark)) {
    return failure("it does not begin as one does");
  }
  if (list.size() > mark.size() && list[mark.size()] != list_version) {
    return failure("it is of version " + std::to_string(static_cast<int>(list[mark.size()])) +
                   ", and this program reads version 1");
  }
  if (list.size() < header || !std::ranges::equal(list.subspan(mark.size() + 1, sizeof(Checksum)),
                                                  checksum_of(list.subspan(header)))) {
    return failure("it is damaged or cut short");
  }
  return list.subspan(header);
}

template <class T>
std::vector<std::byte> encode(T& value) {
  auto payload = core::encode(core::type_of<T>(), &value, core::SharedAs::value);
  return payload ? std::move(payload->bytes) : std::vector<std::byte>();
}

template <class T>
Result<T> decode(std::span<const std::byte> bytes) {
  T value{};
  return core::decode(core::type_of<T>(), bytes, {}, nullptr, &value).transform([&] {
    return std::move(value);
  });
}

template <class Spec>
std::string fault_in_shader(const Spec& spec) {
  if (spec.code.size() > Program::max_code_bytes) return "its code is longer than 1 MiB";
  if (!is_text(spec.code)) return "its code is not UTF-8 text";
  for (const auto& [name, value] : spec.constants) {
    if (!is_text(name)) return "the name of a constant is not UTF-8 text";
    if (!std::isfinite(value)) return "the constant " + name + " is not finite";
  }
  return {};
}

std::string fault_in(const ComputeSpec& spec) {
  return is_text(spec.entry) ? fault_in_shader(spec) : "its entry point is not UTF-8 text";
}

std::string fault_in(const RenderSpec& spec) {
  if (!is_text(spec.vertex) || !is_text(spec.fragment)) return "an entry point is not UTF-8 text";
  if (std::ranges::any_of(spec.colors, [](auto& color) { return color.write_mask > 15; })) {
    return "a write mask is above 15";
  }
  if (!std::isfinite(spec.depth.bias_slope) || !std::isfinite(spec.depth.bias_clamp)) {
    return "its depth bias is not finite";
  }
  return fault_in_shader(spec);
}

template <class Spec>
std::shared_ptr<const ProgramState> check(Spec spec) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  if (spec.code.starts_with(byte_order_mark)) spec.code.erase(0, byte_order_mark.size());
  std::string label = clean_label(std::exchange(spec.label, {}));
  std::string fault = fault_in(spec);
  if (spec.code.size() > Program::max_code_bytes) spec.code = std::string();

  const std::vector<std::byte> bytes = encode(spec);
  // An enum that has no name, which would abort wgpu, does not survive the round trip.
  if (const auto back = decode<Spec>(bytes); !back && fault.empty()) fault = back.error().message;

  std::string key(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  key += fault;
  const std::size_t hash = std::hash<std::string>{}(key);
  spec.label = std::move(label);
  return std::make_shared<ProgramState>(std::move(spec), std::move(key), hash, std::move(fault));
}

}  // namespace

const std::string& ProgramState::label() const {
  return std::visit([](const auto& each) -> const std::string& { return each.label; }, spec);
}

const std::string& ProgramState::code() const {
  return std::visit([](const auto& each) -> const std::string& { return each.code; }, spec);
}

std::string fault_of(const PipelineKey& key) {
  const auto& [program, shape] = key;
  if (!program.state().fault.empty() || program.state().is_compute()) return program.state().fault;
  if (shape.samples != 1 && shape.samples != 4) return "a pass has 1 sample or 4";
  const auto colors = colors_of(shape);
  const auto undefined = std::ranges::count(shape.colors, WGPUTextureFormat_Undefined);
  if (colors.size() + undefined != shape.colors.size()) return "the pass's colours have a gap";
  if (std::ranges::any_of(colors, [](auto format) { return name_of(format).empty(); })) {
    return "a colour format of the pass is not supported";
  }
  if (shape.depth != WGPUTextureFormat_Undefined && !has_depth(shape.depth) &&
      !has_stencil(shape.depth)) {
    return "the pass's depth format has neither depth nor stencil";
  }
  return {};
}

std::vector<std::byte> encode_list(std::span<const PipelineKey> keys) {
  std::vector<Listed> entries;
  for (const auto& [program, shape] : keys) {
    const auto colors = colors_of(shape);
    entries.push_back({program.state().spec, {colors.begin(), colors.end()}, {}, shape.samples});
    if (shape.depth != WGPUTextureFormat_Undefined) entries.back().depth = shape.depth;
  }
  const std::vector<std::byte> body = encode(entries);
  std::vector<std::byte> list;
  list.append_range(std::as_bytes(std::span(list_mark)));
  list.push_back(list_version);
  list.append_range(checksum_of(body));
  list.append_range(body);
  return list;
}

Result<std::vector<PipelineKey>> decode_list(std::span<const std::byte> bytes) {
  const auto refuse = [](const std::string& why) {
    return failure(ErrorCode::bad_payload, "the list of pipelines cannot be used: " + why);
  };
  auto entries = unwrap(bytes).and_then(decode<std::vector<Listed>>);
  if (!entries) return refuse(entries.error().message);
  std::vector<PipelineKey> keys;
  for (auto& [spec, colors, depth, samples] : *entries) {
    PassShape shape{.depth = depth.value_or(WGPUTextureFormat_Undefined), .samples = samples};
    if (colors.size() > shape.colors.size()) return refuse("a pass has more than 8 colours");
    std::ranges::copy(colors, shape.colors.begin());
    keys.push_back({std::visit([](auto& each) { return Program(std::move(each)); }, spec), shape});
  }
  return keys;
}

}  // namespace detail

Program::Program(RenderSpec spec) : state_(detail::check(std::move(spec))) {}
Program::Program(ComputeSpec spec) : state_(detail::check(std::move(spec))) {}

bool Program::operator==(const Program& other) const {
  return state_ == other.state_ ||
         (state().hash == other.state().hash && state().key == other.state().key);
}

const detail::ProgramState& Program::state() const {
  static const detail::ProgramState empty{.fault = "the program is empty"};
  return state_ ? *state_ : empty;
}

}  // namespace offstage::gpu
