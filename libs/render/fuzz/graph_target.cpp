// A graph text is either refused with a code, or survives a round trip and gives a sound plan.

#include <algorithm>
#include <map>

#include "full_graph.hpp"
#include "graph/plan.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace offstage::render;

bool refused(const offstage::Error& error) {
  require(error.detail.starts_with("GRAPH_") && !error.message.empty(), "a refusal has a code");
  return false;
}

void check_plan(const detail::Plan& plan) {
  std::map<std::string, std::size_t> places;
  for (const std::uint32_t index : plan.order) {
    const Pass& pass = plan.graph.passes.at(index);
    for (const std::string& id : pass.after) require(places.contains(id), "a pass waits its turn");
    places.emplace(pass.id, places.size());
  }
  require(places.size() == plan.graph.passes.size(), "no pass is dropped");

  std::size_t calls = 0;
  for (const detail::Execution& execution : plan.executions) {
    require(execution.first_call == calls && execution.calls != 0, "executions share the calls");
    calls += execution.calls;
  }
  require(calls == plan.calls.size(), "every call has an execution");

  const std::vector<TextureSpec>& textures = plan.graph.resources.textures;
  for (const std::uint32_t index : plan.kept(detail::List::textures)) {
    require(detail::key_of(textures[index]) == detail::key_of(textures.at(plan.owners[index])),
            "only equal textures share memory");
  }
  require(graphviz_of(plan).ends_with("}\n"), "a plan can be printed");
}

}  // namespace

std::vector<Bytes> seeds() {
  return {bytes_of(to_text(test::full_graph())),
          bytes_of(R"((yawn-graph 1 (object (field id "\ud83d\ude00") (field x (array null 1e3))
            (field passes (array (object (field id a) (field type render) (field pipeline p)))))))")};
}

bool check(Input input) {
  auto source = detail::read_source(std::string(text_of(input)));
  if (!source) return refused(source.error());
  const auto again = parse_graph(to_text(source->graph));
  require(again && *again == source->graph, "a round trip keeps every field");

  const auto plan = detail::make_plan(*std::move(source));
  if (!plan) return refused(plan.error());
  check_plan(**plan);
  return true;
}

}  // namespace fuzz
