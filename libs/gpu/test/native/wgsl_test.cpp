// Valid WGSL that wgpu 27 compiles wrongly is mended or refused, and its neighbours run rightly.

#include "native/wgsl/order.hpp"
#include "native/wgsl/rewrites.hpp"
#include "native/wgsl/workgroup.hpp"
#include "support.hpp"

#include <format>
#include <random>

namespace offstage::gpu::test {
namespace {

const std::string library = R"(
struct Pair { seed: u32, sum: u32 }
@group(0) @binding(0) var<storage, read_write> out: array<u32>;
@group(0) @binding(1) var image: texture_storage_2d<r32uint, write>;
var<private> n = 1u;
var<private> other = 1u;
var<private> pair = Pair(1, 1);
var<private> list = array(1u, 1u);
var<private> v = vec2(1u, 1u);
var<workgroup> count: atomic<u32>;
var<workgroup> common_sum: u32;
fn bump() -> u32 { n = 10; return 2; }
fn tick() -> u32 { n++; return n; }
fn halvings(x: u32) -> u32 { var k = 0u; while (x >> k) > 1 { k++; } return k; }
fn relay() -> u32 { return bump(); }
fn pure(x: u32) -> u32 { var n = x; n++; put(&n); return n; }
fn put(to: ptr<function, u32>) -> u32 { *to = 10; return 2; }
fn peek(at: ptr<function, u32>) -> u32 { return *at; }
fn second(a: ptr<function, u32>, b: ptr<function, u32>) -> u32 { return put(b) + *a; }
fn reseed(p: ptr<function, Pair>) -> u32 { let q = &(*p).seed; *q = 10; return 2; }
fn parts() -> u32 { pair.seed--; list[1] = 10; v.g = 10; return 2; }
fn aliased() -> u32 { let p = &n; (*p) <<= 1; return 2; }
fn after_scopes() -> u32 { { var n = 0; } for (var n = 0; n < 1; n++) {} n = 10; return 2; }
fn paint() -> u32 { textureStore(image, vec2(0), vec4(1u)); return 2; }
fn meet() -> u32 { workgroupBarrier(); return 2; }
fn store() -> u32 { out[1] = 10; return 2; }
fn größer() -> u32 { n = 10; return 2; }
fn unused() -> bool { return n == 0 && bump() == 0; }
)";

/// The body is alone on line 2, and leaves its result in `r`.
Program program_of(const std::string& body) {
  return Program(ComputeSpec{.code = "@compute @workgroup_size(1) fn main() { var r = 0u;\n" +
                                     body + "\nout[0] = r; }" + library});
}

class Wgsl : public OnDevice {
 public:
  using OnDevice::OnDevice;

  /// The number in `r`, or the error.
  Job<std::string> result_of(std::string body) {
    const Buffer out = storage(device(), {0, 0});
    Dispatch dispatch = counter(out);
    dispatch.program = program_of(body);
    if (const auto done = co_await harness.dispatch(dispatch); !done) co_return outcome(done);
    co_return std::to_string(AWAIT(numbers_in(device(), out))[0]);
  }
};

ASYNC_TEST(Wgsl, ASideEffectThatShouldBeSkippedIsRefused) {
  const std::vector<std::string> calls{"bump()",
                                       "relay()",
                                       "put(&r)",
                                       "aliased()",
                                       "after_scopes()",
                                       "paint()",
                                       "meet()",
                                       "store()",
                                       "größer()",
                                       "atomicAdd(&count, 1)",
                                       "workgroupUniformLoad(&common_sum)",
                                       "max(1, bump /* /* ) */ */ ())",
                                       "list[bump()]",
                                       "array<u32, 2>(1, bump())[0]"};
  for (const std::string& call : calls) {
    for (const std::string both : {"&&", "||"}) {
      const std::string body = std::format("if n == 0 {} {} == 0 {{}}", both, call);
      EXPECT_THAT(AWAIT(result_of(body)),
                  AllOf(HasSubstr("wgsl:2:"), HasSubstr("left side of " + both)))
          << body;
    }
  }
  RenderSpec spec = stripe_spec(0, {});
  spec.code +=
      "fn cut() -> bool { discard; return true; }"
      "@fragment fn cuts() -> @location(0) vec4f { _ = n > 0 && cut(); return vec4f(); }"
      "var<private> n = 0;";
  AWAIT(harness.build(Program(spec)));
  spec.fragment = "cuts";
  EXPECT_THAT(OUTCOME(harness.build(Program(spec))), HasSubstr("`cut` has a side effect"));
}

ASYNC_TEST(Wgsl, ACompoundAssignmentThatItsCallChangesIsRefused) {
  std::vector<std::string> bodies{"n += relay();",
                                  "n += 1 + max(aliased(), 1);",
                                  "r += put(&r);",
                                  "var a = 1u; r += second(&a, &r);",
                                  "let p = &r; *p += put(&r);",
                                  "let p = &r; r += put(p);",
                                  "var p = Pair(); p.seed += reseed(&p);",
                                  "pair.seed += parts();",
                                  "list[n] += parts();",
                                  "list[0x1] += parts();",
                                  "v[1] += parts();",
                                  "v += vec2(parts());",
                                  "out[1] += store();",
                                  "common_sum += meet();",
                                  "{ var n = 0; } n += bump();",
                                  "for (; n < 2; n += bump()) {}"};
  for (const std::string op : {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"}) {
    bodies.push_back("n" + op + "=bump();");
  }
  for (const std::string& body : bodies) {
    EXPECT_THAT(AWAIT(result_of(body)), AllOf(HasSubstr("wgsl:2:"), HasSubstr("may change")))
        << body;
  }
}

ASYNC_TEST(Wgsl, TheRewriteThatARefusalGivesIsRight) {
  const std::vector<std::array<std::string, 4>> cases{
      {"if n == 0 && bump() == 2 {}", "wgsl:2:14 ", "var ok = n == 0; if ok { ok = bump() == 2; }",
       "1"},
      {"let b = select(0, 1, n == 1 || bump() == 2);", "wgsl:2:32 ",
       "var ok = n == 1; if !ok { ok = bump() == 2; }", "1"},
      {"n *= bump() + 1;", "wgsl:2:6 ", "n = n * (bump() + 1);", "3"}};
  for (const auto& [body, place, rewrite, n] : cases) {
    EXPECT_THAT(AWAIT(result_of(body)), AllOf(HasSubstr(place), HasSubstr("`" + rewrite + "`")));
    EXPECT_EQ(AWAIT(result_of(rewrite + "r = n;")), n);
  }
}

ASYNC_TEST(Wgsl, TheRewriteOfAConditionRunsAsOftenAsThatDid) {
  // The code, words of its advice, that advice followed with the last quote at `$`, and `r`.
  const std::vector<std::array<std::string, 4>> cases{
      {"while r < 3 && tick() > 0 { r++; }", "condition `true`", "while true { $ r++; }", "34"},
      {"while (!(r == 3 || tick() == 0) == true) { r++; }", "begin its body", "loop { $ r++; }",
       "34"},
      {"for (var i = 0; i < 3 && tick() > 0; i++) { r++; continue; }", "condition `true`",
       "for (var i = 0; true; i++) { $ r++; continue; }", "34"},
      {"loop { continuing { r++; break if r > 2 && tick() > 2; } }", "Write",
       "loop { continuing { r++; $ } }", "43"},
      {"if n == 1 {} else if n > 0 && tick() > 0 { r = 1; }", "close that `else`",
       "if n == 1 {} $ { r = 1; } }", "1"},
      {"if n == 0 {} else if n > 0 && tick() > 0 { r = 1; } else { r = 2; }", "close that `else`",
       "if n == 0 {} $ { r = 1; } else { r = 2; } }", "12"}};
  for (auto [body, words, followed, r] : cases) {
    const std::string advice = AWAIT(result_of(body));
    EXPECT_THAT(advice, HasSubstr(words)) << body;
    const std::size_t first = advice.rfind('`', advice.find("var ok")) + 1;
    followed.replace(followed.find('$'), 1, advice.substr(first, advice.find('`', first) - first));
    EXPECT_EQ(AWAIT(result_of(followed + "r = 10 * r + n;")), r) << followed;
  }
  const std::vector<std::pair<std::string, std::string>> others{
      {"for (var b = n == 0 && tick() > 0; b;) {}", ". Write `var ok = n == 0;"},
      {"for (var b = true; b; b = n == 0 && tick() > 0) {}", "`continuing` block"},
      {"while r < 1 { r = u32(n > 0 && tick() > 0); }", ". Write `var ok = n > 0;"},
      {"if n == 0 && (r > 0 || tick() > 0) {}", "n == 0; if ok { ok = (r > 0 || tick() > 0); }"}};
  for (const auto& [body, words] : others) EXPECT_THAT(AWAIT(result_of(body)), HasSubstr(words));
}

ASYNC_TEST(Wgsl, WhatTheOrderCannotChangeRuns) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"if n == 1 && pure(1) == 10 && peek(&r) == 0 && atomicLoad(&count) == 0 { r = 5; }", "5"},
      {"if bump() == 2 && n == 10 { r = bump(); } // n == 0 && bump()", "2"},
      {"r = select(0, bump(), n == 0 || n == 10) + u32(n == 0 && n == 1) + bump();", "4"},
      {"r = u32(all(vec2(n == 0 && n == 1, bump() == 2))) + n;", "10"},
      {"if n > 0 && halvings(8 * n) == 3 { r = 5; }", "5"},
      {"other += bump(); n += pure(n); r = other + n;", "23"},
      {"var n = 1u; n += bump(); r = n;", "3"},
      {"var a = 1u; a += second(&a, &r); r += a;", "14"},
      {"var p = Pair(1, 1); p.sum += reseed(&p); r = p.sum;", "3"},
      {"pair.sum += parts(); list[0] += parts(); v.x += parts(); r = pair.sum + list[0] + v.x;",
       "9"},
      {"r += atomicAdd(&count, 3); r += atomicAdd(&count, 3) + meet();", "5"},
      {"list[bump() - 2] += n; r = list[0];", "11"},
      {"r = n + bump(); n = 1; r += max(n, bump()); n = 1; list[n] = bump(); r += list[1];", "7"}};
  for (const auto& [body, r] : cases) EXPECT_EQ(AWAIT(result_of(body)), r) << body;
}

ASYNC_TEST(Wgsl, AFunctionAddressSpaceThatIsSpeltOutIsAnError) {
  EXPECT_THAT(AWAIT(result_of("var<function> x = 1u; r = x;")), HasSubstr(":2:4"));
}

ASYNC_TEST(Wgsl, AVariableInALoopStartsAtZeroOnEveryPass) {
  for (const std::string body :
       {"for (var i = 0; i < 3; i++) { var x: u32; x++; r += x; }",
        "while r < 3 { if n == 1 { var x: array<vec2<u32>, 2>; x[1].y++; r += x[1].y;"
        "r += 10 * (x[1].y - 1); } }",
        "var i = 0; loop { continuing { var x: Pair /**/; x.sum++; r += x.sum; i++;"
        "break if i == 3; } }",
        "for (var i = 0; i < 3; i++) { for (var k: u32; k < 1; k++) { r++; } }"}) {
    EXPECT_EQ(AWAIT(result_of(body)), "3") << body;
  }
  EXPECT_THAT(AWAIT(result_of("loop { var x: u32; x = no; }")), HasSubstr(":2:24"));
}

ASYNC_TEST(Wgsl, WorkgroupVariablesStartAtZeroInEveryWorkgroup) {
  const std::string declarations = R"(
@group(0) @binding(0) var<storage, read_write> total: atomic<u32>;
override length = 11u;
const width = 2;
alias Count = atomic<i32>;
struct Bin { @align(16) hits: Count, grid: array<array<vec2<u32>, 2>, 1 + 2,>, }
struct Inputs { @builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) i: u32 }
var<workgroup> bins: array<Bin, 7>;
var<workgroup> one: Bin;
var<workgroup> matrix: mat2x2f;
var<workgroup> sized: array<u32, length>;
fn sum() -> u32 {
  var all = u32(atomicLoad(&one.hits)) + one.grid[2][1].y + u32(matrix[1][1]);
  for (var k = 0; k < 7; k++) { all += u32(atomicLoad(&bins[k].hits)) + bins[k].grid[2][1].y; }
  for (var k = 0u; k < length; k++) { all += sized[k]; }
  return all;
}
fn work() {
  atomicAdd(&total, 1 + sum());
  workgroupBarrier();
  atomicStore(&one.hits, 1);
  one.grid[2][1].y = 1;
  matrix[1][1] = 1;
  for (var k = 0; k < 7; k++) { atomicStore(&bins[k].hits, 1); bins[k].grid[2][1].y = 1; }
  for (var k = 0u; k < length; k++) { sized[k] = 1; }
}
@compute @workgroup_size(64) fn other() {}
@compute @workgroup_size(width, 2) fn main)";
  for (const std::string parameters :
       {"()", "(@builtin(local_invocation_id) at: vec3u)", "(inputs: Inputs)",
        "(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) bins: u32)"}) {
    const Buffer total = storage(device(), {0});
    Dispatch dispatch = counter(total);
    dispatch.program = Program(ComputeSpec{.code = declarations + parameters + "{ work(); } //"});
    dispatch.workgroups = {50, 1, 1};
    AWAIT(harness.dispatch(dispatch));
    EXPECT_THAT(AWAIT(numbers_in(device(), total)), ElementsAre(50 * 4)) << parameters;
  }
}

TEST(WgslText, AWorkgroupVariableWithEndlessPartsIsRefused) {
  std::string code = "var<workgroup> w: S60; @compute @workgroup_size(1) fn main() { _ = w; }";
  code += "alias S0 = u32;";
  for (int i = 0; i < 60; ++i) {
    code += std::format("struct S{0} {{ a: S{1}, b: S{1} }}", i + 1, i);
  }
  EXPECT_THAT(outcome(wgsl::with_workgroup_zeroed(code, "main")), HasSubstr("too many parts"));
}

TEST(WgslText, AWriteAmongTooManyToListIsStillFound) {
  std::string code = "fn many() -> i32 {";
  for (int i = 0; i < 1000; ++i) code += "g" + std::to_string(i) + " = 1;";
  code += "return 0; } fn global() { g999 += many(); } fn local() { var a = 0; a += many(); }";
  EXPECT_TRUE(wgsl::find_misordered_call(code, std::array{std::string_view("global")}));
  EXPECT_FALSE(wgsl::find_misordered_call(code, std::array{std::string_view("local")}));
}

TEST(WgslText, RewritesOnlyAddToAnyText) {
  const std::vector<std::string> words{"loop", "for", "var", "x",  ":",  ";",        "=",
                                       "<",    ">",   "{",   "}",  "(",  ")",        "[",
                                       ",",    " ",   "/*",  "//", "\n", "@location"};
  const auto holds = [](std::string_view longer, std::string_view code) {
    for (const char c : longer) code.remove_prefix(code.starts_with(c) ? 1 : 0);
    return code.empty();
  };
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 2000; ++round) {
    std::string code;
    for (int i = 0; i < round % 40; ++i) code += words[random() % words.size()] + " ";
    ASSERT_TRUE(holds(wgsl::with_loop_variables_zeroed(code), code)) << code;
    ASSERT_TRUE(wgsl::with_locations_checked(code).starts_with(code)) << code;
  }
}

}  // namespace
}  // namespace offstage::gpu::test
