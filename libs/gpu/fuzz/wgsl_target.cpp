// Any text has paired tokens, and a shader that compiles still does once it is rewritten. An input
// that begins as a list of pipelines does is refused with a reason, or survives a round trip.

#include <boost/hash2/fnv1a.hpp>
#include <cstring>

#include "describe.hpp"
#include "native/wgsl/order.hpp"
#include "native/wgsl/rewrites.hpp"
#include "native/wgsl/workgroup.hpp"
#include "offstage/gpu.hpp"
#include "target.hpp"
#include "text.hpp"
#include "wgsl/declarations.hpp"
#include "wgsl/tokens.hpp"

namespace fuzz {
namespace {

using namespace offstage::gpu;

constexpr std::string_view shader = R"(alias A = array<atomic<u32>, 2>;
struct S { a: A, b: vec2<f32> }
var<workgroup> w: S;
@id(1) override k = 1u;
fn f(p: ptr<function, u32>) -> u32 { *p = 1; return k; } /* /**/ */
@fragment fn g(@location(0u) c: f32) {} // c
@compute @workgroup_size(1, 2) fn main(@builtin(local_invocation_index) i: u32) {
  for (var n = 0u; n < 2 && i > 0; n++) { var x: u32; let q = &w.b; (*q)[0] += f32(f(&x)); }
})";

bool compiles(const std::string& code) {
  static const Device device = wait(loop_inbox(), Device::request(loop_inbox())).value();
  const auto compile = [&] { detail::make_module(device.raw(), "", code); };
  return wait(loop_inbox(), device.check(compile)).has_value();
}

constexpr std::string_view list_mark = "offstage pipelines\n";
/// After the mark, the version and the checksum.
constexpr std::size_t list_body = list_mark.size() + 9;

/// It corrects the checksum, or nearly every change would end at that check.
bool check_list(Bytes list) {
  if (list.size() >= list_body) {
    boost::hash2::fnv1a_64 hash;
    hash.update(list.data() + list_body, list.size() - list_body);
    const std::uint64_t sum = hash.result();
    std::memcpy(&list[list_body - sizeof sum], &sum, sizeof sum);
  }
  const auto keys = detail::decode_list(list);
  require(keys || !keys.error().message.empty(), "a refusal has a reason");
  if (!keys) return false;
  const Bytes first = detail::encode_list(*keys);
  const auto again = detail::decode_list(first);
  require(again && detail::encode_list(*again) == first, "a round trip keeps every byte");
  return std::ranges::all_of(*keys, [](const auto& key) { return detail::fault_of(key).empty(); });
}

}  // namespace

std::vector<Bytes> seeds() {
  const std::vector<detail::PipelineKey> keys{
      {Program(ComputeSpec{.code = "a", .constants = {{"k", 1}}}), {}},
      {Program(RenderSpec{.code = "b"}), {.colors = {WGPUTextureFormat_RGBA8Unorm}}}};
  return {bytes_of(shader), detail::encode_list(keys)};
}

bool check(Input input) {
  const std::string code(text_of(input));
  if (code.starts_with(list_mark)) return check_list({input.begin(), input.end()});
  const wgsl::Tokens tokens(code);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    require(tokens.offset(at) + tokens[at].text.size() <= tokens.offset(at + 1), "tokens ascend");
    const std::size_t last = tokens.after(at) - 1;
    require(last == at || last == tokens.size() ||
                (last > at && tokens[last].kind == wgsl::Token::Kind::close),
            "a bracket's partner closes it");
  }
  require(!wgsl::enables(code, "f16") || code.contains("f16"), "an extension is in the code");
  require(!wgsl::fault_in_constants(code, {"a b"}).empty(), "no override has two words for a name");
  const std::string zeroed = wgsl::with_loop_variables_zeroed(code);
  const std::string checked = wgsl::with_locations_checked(code);
  if (!detail::is_text(code) || !compiles(checked)) return false;

  require(compiles(code), "the assertions on locations make no bad code compile");
  const auto fault = wgsl::find_misordered_call(code, std::array<std::string_view, 2>{"main", "g"});
  require(!fault || fault->starts_with("wgsl:"), "a refusal gives its place");
  const auto mended = wgsl::with_workgroup_zeroed(zeroed, "main");
  require(!mended || compiles(*mended), "the rewritten code compiles");
  return !fault && mended;
}

}  // namespace fuzz
