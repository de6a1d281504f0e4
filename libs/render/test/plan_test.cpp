// Sorting, culling, aliasing, merging and collapsing.

#include "graph/plan.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <random>

#include "outcome.hpp"

namespace test {
namespace {

using namespace offstage::render;
using detail::List;

using Indices = std::vector<std::uint32_t>;
using Names = std::vector<std::string>;
using Change = std::function<void(Graph&)>;

auto plan_of(Graph graph) { return detail::make_plan({.graph = std::move(graph)}); }

Names executions_of(Graph graph) {
  const auto plan = plan_of(std::move(graph)).value();
  Names names;
  for (const auto& execution : plan->executions) names.push_back(plan->name_of(execution));
  return names;
}

/// Two indexed draws that merge, and collapse.
Graph two_draws() {
  Pass a{.id = "a",
         .pipeline = "p",
         .color = {{"t"}},
         .depth = DepthAttachment{"z"},
         .index_buffer = IndexBuffer{"i"},
         .draw = {.indices = 6, .instances = 2, .first_instance = 5}};
  Pass b = a;
  b.id = "b";
  b.color[0].load = b.depth->load = "load";
  b.draw.first_instance = 7;
  return {"g",
          {{{"i", "rows"}}, {{"t", "rgba8unorm"}, {"z", "depth24plus"}}},
          {{{"p"}, {"q"}, {.id = "multisampled", .multisample = {4}}}},
          {a, b}};
}

Graph changed(const Change& change) {
  Graph graph = two_draws();
  change(graph);
  return graph;
}

TEST(Plan, FaultsHaveTheirCodes) {
  const std::vector<std::pair<Change, std::string>> cases{
      {[](Graph& g) { g.id = ""; }, "GRAPH_SHAPE"},
      {[](Graph& g) { g.passes = {}; }, "GRAPH_SHAPE"},
      {[](Graph& g) { g.passes[1].id = ""; }, "GRAPH_PASS"},
      {[](Graph& g) { g.passes[1].id = "a"; }, "GRAPH_PASS"},
      {[](Graph& g) { g.passes[1].type = "copy"; }, "GRAPH_PASS"},
      {[](Graph& g) { g.passes[1].after = {"c"}; }, "GRAPH_DEPENDENCY"},
      {[](Graph& g) { g.passes[1] = {"b", "copy", "p", {"b"}}; }, "GRAPH_CYCLE"},
      {[](Graph& g) { g.resources.samplers = {{"t"}}; }, "GRAPH_RESOURCE"},
      {[](Graph& g) { g.resources.buffers[0].sync = "never"; }, "GRAPH_BUFFER_SYNC"},
      {[](Graph& g) { g.pipelines.render.push_back({"p"}); }, "GRAPH_PIPELINE"},
      // What is culled is not checked, and what is missing fails only a switch.
      {[](Graph& g) { g.resources.buffers = {{"", "", {}, "never"}, {""}}; }, "ok"},
      {[](Graph& g) { g.pipelines = {{{"q"}, {"q"}}, {{"p"}, {"p"}}}; }, "ok"}};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_EQ(code_of(plan_of(changed(cases[i].first))), cases[i].second) << "case " << i;
  }
}

TEST(Plan, ACycleIsBlamedOnAPassInIt) {
  const Graph graph{.id = "g",
                    .passes = {{.id = "before"},
                               {.id = "loop", .after = {"before", "loop"}},
                               {.id = "behind", .after = {"loop"}},
                               {.id = "last", .after = {"behind"}}}};
  EXPECT_EQ(message_of(detail::read_source(to_text(graph)).and_then(detail::make_plan)),
            R"(pass "loop" (line 3, column 3): it waits for itself)");
}

TEST(Plan, PassesMergeOnlyIfEveryRuleHolds) {
  EXPECT_EQ(executions_of(two_draws()), Names{"a … b (1 draws)"});
  EXPECT_EQ(plan_of(two_draws()).value()->calls, (std::vector<detail::Call>{{0, 4}}));
  const std::vector<Change> changes{
      [](Graph& g) { g.passes[0].type = g.passes[1].type = "compute"; },
      [](Graph& g) { g.passes[0].color[0].store = "discard"; },
      [](Graph& g) { g.passes[0].depth->store = "discard"; },
      [](Graph& g) { g.passes[1].color[0].load = "clear"; },
      [](Graph& g) { g.passes[1].depth->load = "clear"; },
      [](Graph& g) { g.passes[1].color[0].resource = "canvas"; },
      [](Graph& g) { g.passes[1].color[0].resolve = "canvas"; },
      [](Graph& g) { g.passes[1].color[0].view = View{.base_array_layer = 1}; },
      [](Graph& g) { g.passes[1].color.push_back({.load = "load"}); },
      [](Graph& g) { g.passes[1].depth.reset(); },
      [](Graph& g) { g.passes[1].pipeline = "multisampled"; },
      [](Graph& g) { g.passes[1].bindings = {{0, 0, "t"}}; },
      [](Graph& g) { g.passes[1].bindings = {{0, 0, "z"}}; }};
  for (std::size_t i = 0; i < changes.size(); ++i) {
    EXPECT_EQ(executions_of(changed(changes[i])), (Names{"a", "b"})) << "change " << i;
  }
}

TEST(Plan, DrawsCollapseOnlyIfEveryRuleHolds) {
  const std::vector<Change> changes{
      [](Graph& g) { g.passes[0].index_buffer = g.passes[1].index_buffer = std::nullopt; },
      [](Graph& g) { g.passes[0].draw.indices = g.passes[1].draw.indices = 0; },
      [](Graph& g) { g.passes[0].indirect = g.passes[1].indirect = Indirect{"i"}; },
      [](Graph& g) { g.passes[1].pipeline = "q"; },
      [](Graph& g) { g.passes[1].bindings = {{0, 0, "i"}}; },
      [](Graph& g) { g.passes[1].vertex_buffers = {{0, "i"}}; },
      [](Graph& g) { g.passes[1].index_buffer->offset = 4; },
      [](Graph& g) { g.passes[1].scissor = Scissor{0, 0, 1, 1}; },
      [](Graph& g) { g.passes[1].viewport = Viewport{0, 0, 1, 1}; },
      [](Graph& g) { g.passes[1].draw.indices = 3; },
      [](Graph& g) { g.passes[1].draw.first_index = 3; },
      [](Graph& g) { g.passes[1].draw.base_vertex = -1; },
      [](Graph& g) { g.passes[1].draw.first_instance = 8; },
      [](Graph& g) { g.passes[1].draw.instances = ~0U; },
      [](Graph& g) { g.passes[0].draw = {.indices = 6, .instances = 8, .first_instance = ~0U}; }};
  for (std::size_t i = 0; i < changes.size(); ++i) {
    EXPECT_EQ(executions_of(changed(changes[i])), Names{"a … b (2 draws)"}) << "change " << i;
  }
}

Graph random_graph(std::mt19937& random) {
  const auto below = [&](std::size_t count) { return std::to_string(random() % count); };
  Graph graph{"g"};
  for (int i = 0; i < 12; ++i) {
    graph.resources.textures.push_back(
        {.id = "t" + std::to_string(i),
         .format = random() % 3 == 0 ? "r8unorm" : "rgba8unorm",
         .usage = random() % 2 == 0 ? Names{"render", "sampled"} : Names{"sampled", "render"},
         .transient = random() % 5 != 0});
  }
  const std::size_t passes = 1 + random() % 12;
  for (std::size_t i = 0; i < passes; ++i) {
    Pass& pass = graph.passes.emplace_back(std::to_string(i));
    pass.color = {{.resource = "t" + below(12), .load = random() % 6 == 0 ? "load" : "clear"}};
    if (random() % 2 == 0) pass.bindings = {{0, 0, "t" + below(12)}};
    while (random() % 3 == 0) pass.after.push_back(below(passes));
  }
  return graph;
}

/// The protocol's rule, taken literally. It stops short at a cycle.
Indices slowly_sorted(const Graph& graph) {
  Indices order;
  const auto is_out = [&](const std::string& id) {
    return std::ranges::contains(order, std::stoul(id));
  };
  for (;;) {
    const auto next = std::ranges::find_if(graph.passes, [&](const Pass& pass) {
      return !is_out(pass.id) && std::ranges::all_of(pass.after, is_out);
    });
    if (next == graph.passes.end()) return order;
    order.push_back(next - graph.passes.begin());
  }
}

/// The owner of each texture that is used, likewise.
std::map<std::uint32_t, std::uint32_t> slowly_aliased(const Graph& graph, const Indices& order) {
  const std::vector<TextureSpec>& textures = graph.resources.textures;
  std::vector<std::array<std::uint32_t, 3>> lives;  // First use, texture and last use.
  for (std::uint32_t texture = 0; texture < textures.size(); ++texture) {
    Indices uses;
    for (std::uint32_t place = 0; place < order.size(); ++place) {
      const Pass& pass = graph.passes[order[place]];
      if (pass.color[0].resource == textures[texture].id ||
          std::ranges::contains(pass.bindings, textures[texture].id, &Binding::resource)) {
        uses.push_back(place);
      }
    }
    if (!uses.empty()) lives.push_back({uses.front(), texture, uses.back()});
  }
  std::ranges::sort(lives);

  std::map<std::uint32_t, std::uint32_t> owners;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> allocations;  // Owner and last use.
  for (const auto& [first, texture, last] : lives) {
    const TextureSpec& spec = textures[texture];
    const std::uint32_t start = first;
    const ColorAttachment& color = graph.passes[order[first]].color[0];
    if (!spec.transient || color.resource != spec.id || color.load == "load") {
      owners[texture] = texture;
      continue;
    }
    auto taken = std::ranges::find_if(allocations, [&](const auto& each) {
      return textures[each.first].format == spec.format && each.second < start;
    });
    if (taken == allocations.end()) taken = allocations.emplace(taken, texture, 0);
    taken->second = last;
    owners[texture] = taken->first;
  }
  return owners;
}

TEST(Plan, SortsCullsAndAliasesAsTheSlowRulesDo) {
  int cycles = 0;
  int aliases = 0;
  for (std::uint32_t seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    const Graph graph = random_graph(random);
    const Indices order = slowly_sorted(graph);
    const auto plan = plan_of(graph);
    ASSERT_EQ(code_of(plan), order.size() == graph.passes.size() ? "ok" : "GRAPH_CYCLE") << seed;
    if (!plan) {
      ++cycles;
      continue;
    }
    ASSERT_EQ((*plan)->order, order) << "seed " << seed;
    std::map<std::uint32_t, std::uint32_t> owners;
    for (const std::uint32_t i : (*plan)->kept(List::textures)) {
      owners[i] = (*plan)->owners[i];
      aliases += owners[i] != i ? 1 : 0;
    }
    ASSERT_EQ(owners, slowly_aliased(graph, order)) << "seed " << seed;
  }
  EXPECT_GT(cycles, 50);
  EXPECT_GT(aliases, 100);
}

TEST(Plan, OnlyWhatAFrameWhollyReplacesSharesMemory) {
  const auto plan_with = [](const Change& change) {
    Graph graph{"g",
                {.textures = {{"t", "r8unorm"}, {"u", "r8unorm"}}},
                {{{"p"}}},
                {{.id = "a", .pipeline = "p", .color = {{"t"}}},
                 {.id = "b", .pipeline = "p", .color = {{"u"}}}}};
    change(graph);
    return plan_of(graph).value();
  };
  const auto both = [](const std::function<void(TextureSpec&)>& change) -> Change {
    return [=](Graph& g) { std::ranges::for_each(g.resources.textures, change); };
  };
  for (const Change& change : std::vector<Change>{
           [](Graph& g) { g.passes[1].color = {{.load = "load", .resolve = "u"}}; },
           [](Graph& g) { g.passes[1] = {.id = "b", .depth = DepthAttachment{"u"}}; },
           [](Graph& g) { g.passes[1].type = "tone"; }}) {
    EXPECT_EQ(plan_with(change)->owners, (Indices{0, 0}));
    EXPECT_FALSE(plan_with(change)->leaves_state);
  }
  for (const Change& change : std::vector<Change>{
           [](Graph& g) { g.passes[0].color[0].load = "load"; },
           [](Graph& g) { g.passes[1].color[0].load = "load"; },
           [](Graph& g) { g.passes[1].type = "compute"; },
           [](Graph& g) { g.passes[1] = {.id = "b", .type = "mipmap", .source = "u"}; },
           both([](TextureSpec& texture) { texture.mip_level_count = 0; }),
           both([](TextureSpec& texture) { texture.size = {4, 4, 2}; })}) {
    EXPECT_EQ(plan_with(change)->owners, (Indices{0, 1}));
    EXPECT_TRUE(plan_with(change)->leaves_state);
  }
  for (const char* code : {"var<storage, read_write>", "texture_storage_2d<r32uint, write>"}) {
    EXPECT_TRUE(plan_with([&](Graph& g) { g.pipelines.render[0].code = code; })->leaves_state);
  }
}

TEST(Plan, ASizeCountsAsItIsWritten) {
  const auto key = [](std::vector<Side> size) { return detail::key_of({.size = std::move(size)}); };
  EXPECT_EQ(key({4, "canvas"}), key({4, "canvas"}));
  EXPECT_NE(key({}), key({"canvas"}));
  EXPECT_NE(key({4, 4}), key({4, 4, 1}));
  EXPECT_NE(key({4}), key({"4"}));
}

TEST(Plan, PrintsAsGraphvizWithNamesKeptAsText) {
  const Graph graph{"\"]; x -> y &amp; \\N",
                    {.textures = {{"first", "r8unorm"}, {"unused", ""}, {"second", "r8unorm"}}},
                    {},
                    {{.id = "a", .color = {{"first"}}},
                     {.id = "b", .color = {{"second"}}},
                     {.id = "c", .bindings = {{0, 0, "second"}}, .color = {{"canvas"}}}}};
  EXPECT_EQ(to_graphviz(graph).value(), R"(digraph {
  label="\"]; x -> y &amp;amp; \\N";
  canvas [shape=doubleoctagon];
  t0 [shape=note, label="first\nr8unorm"];
  t2 [shape=note, label="second\nr8unorm\nin the memory of first"];
  e0 [shape=box, style=filled, label="a\nrender"];
  e0 -> t0;
  e1 [shape=box, style=filled, label="b\nrender"];
  e0 -> e1 [style=dashed];
  e1 -> t2;
  e2 [shape=box, style=filled, label="c\nrender"];
  e1 -> e2 [style=dashed];
  e2 -> canvas;
  t2 -> e2;
}
)");
}

}  // namespace
}  // namespace test
