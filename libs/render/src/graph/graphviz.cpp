#include <set>

#include "graph/plan.hpp"

namespace offstage::render {
namespace detail {
namespace {

/// Graphviz reads backslashes and HTML entities in a label.
std::string label(std::string_view text) {
  std::string quoted = "label=\"";
  for (const char c : text) {
    if (c == '"' || c == '\\') quoted += '\\';
    if (c == '&' || c == '\n') {
      quoted += c == '&' ? "&amp;" : "\\n";
    } else {
      quoted += static_cast<unsigned char>(c) < 0x20 ? ' ' : c;
    }
  }
  return quoted + '"';
}

std::string node_of(Item item) {
  return "bts"[std::to_underlying(item.list)] + std::to_string(item.index);
}

std::string resource_lines(const Plan& plan) {
  const auto& [buffers, textures, samplers] = plan.graph.resources;
  std::string lines;
  for (const std::uint32_t i : plan.kept(List::buffers)) {
    lines += "  " + node_of({List::buffers, i}) + " [shape=cylinder, " +
             label(buffers[i].id + "\nrows: " + buffers[i].array) + "];\n";
  }
  for (const std::uint32_t i : plan.kept(List::textures)) {
    std::string text = textures[i].id + "\n" + textures[i].format;
    if (plan.owners[i] != i) text += "\nin the memory of " + textures[plan.owners[i]].id;
    lines += "  " + node_of({List::textures, i}) + " [shape=note, " + label(text) + "];\n";
  }
  for (const std::uint32_t i : plan.kept(List::samplers)) {
    lines += "  " + node_of({List::samplers, i}) + " [" + label(samplers[i].id) + "];\n";
  }
  return lines;
}

std::string edge(const std::string& from, const std::string& to) { return from + " -> " + to; }

std::set<std::string> edges_of(const Plan& plan, const Execution& execution,
                               const std::string& node) {
  std::set<std::string> edges;
  for (const Call& call : plan.calls_of(execution)) {
    const Pass& pass = plan.graph.passes[call.pass];
    for_each_resource(pass, [&](const std::string& id, Use use) {
      const auto found = plan.resources.find(id);
      if (found == plan.resources.end()) return;
      const std::string other = node_of(found->second);
      edges.insert(use == Use::read ? edge(other, node) : edge(node, other));
    });
    for (const ColorAttachment& color : pass.color) {
      if (color.resource == canvas_name || color.resolve == canvas_name) {
        edges.insert(edge(node, "canvas"));
      }
    }
  }
  return edges;
}

}  // namespace

std::string graphviz_of(const Plan& plan) {
  std::string dot = "digraph {\n  " + label(plan.graph.id) + ";\n  canvas [shape=doubleoctagon];\n";
  dot += resource_lines(plan);
  for (std::size_t i = 0; i < plan.executions.size(); ++i) {
    const Execution& execution = plan.executions[i];
    const std::string node = "e" + std::to_string(i);
    dot += "  " + node + " [shape=box, style=filled, " +
           label(plan.name_of(execution) + "\n" + plan.graph.passes[execution.first].type) + "];\n";
    if (i != 0) dot += "  e" + std::to_string(i - 1) + " -> " + node + " [style=dashed];\n";
    for (const std::string& each : edges_of(plan, execution, node)) dot += "  " + each + ";\n";
  }
  return dot + "}\n";
}

}  // namespace detail

Result<std::string> to_graphviz(Graph graph) {
  return detail::make_plan({.graph = std::move(graph)}).transform([](const auto& plan) {
    return detail::graphviz_of(*plan);
  });
}

}  // namespace offstage::render
