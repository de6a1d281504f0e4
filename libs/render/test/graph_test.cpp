// Graph texts: their syntax, their fields and their limits.

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "full_graph.hpp"
#include "outcome.hpp"

namespace test {
namespace {

using namespace offstage::render;

using Cases = std::vector<std::pair<std::string, std::string>>;

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  all.reserve(text.size() * times);
  while (times-- > 0) all += text;
  return all;
}

/// A graph of one pass, with more fields for that pass and for the root.
std::string text_with(const std::string& in_pass, const std::string& in_root = "") {
  return "(yawn-graph 1 (object (field id g) (field passes (array (object (field id a) "
         "(field type render) (field pipeline p) " +
         in_pass + "))) " + in_root + "))";
}

std::string with_pipeline(const std::string& fields) {
  return text_with("",
                   "(field pipelines (object (field render (array (object (field id p) "
                   "(field code c) " +
                       fields + ")))))");
}

std::string with_ignored(const std::string& value) { return text_with("(field x " + value + ")"); }

TEST(GraphText, BreachesOfTheGrammarAreRefused) {
  for (const char* text : {"", R"({"id": "g"})", "()", "(graph 1 a)", "(yawn-graph 2 a)",
                           "(yawn-graph 1.0 a)", R"((yawn-graph "1" a))", "(yawn-graph 1)",
                           "(yawn-graph 1 a b)", "(yawn-graph 1 a) b", "(yawn-graph 1 a"}) {
    EXPECT_EQ(code_of(parse_graph(text)), "GRAPH_WIRE") << text;
  }
  for (const char* value :
       {"()", "(list)", "(field a b)", "(object a)", "(object (field a))", "(object (field a b c))",
        "(object (field 1 a))", "(object (field null a))", "(object (field (array) a))",
        R"((object (field a 1) (field b 2) (field "\u0061" 3)))", "\"a\nb\"", R"("\x")",
        R"("\u12")", R"("\u-123")", R"("\ud800")", R"("\udc00")", R"("\ud800\u0041")", "\"open"}) {
    EXPECT_EQ(code_of(parse_graph(with_ignored(value))), "GRAPH_WIRE") << value;
  }
}

TEST(GraphText, AtomsAreJsonOrElseStrings) {
  for (const auto& [written, meant] : Cases{{"NaN", "NaN"},
                                            {"+1", "+1"},
                                            {".5", ".5"},
                                            {"01", "01"},
                                            {"1.", "1."},
                                            {"1e", "1e"},
                                            {"-", "-"},
                                            {"a\"b", "a\"b"},
                                            {"\"true\"", "true"},
                                            {"\"\"", ""},
                                            {R"("\"\\\/\b\f\n\r\t")", "\"\\/\b\f\n\r\t"},
                                            {R"("\u00e9\u20AC\ud83d\ude00")", "é€😀"}}) {
    const auto graph = parse_graph(text_with("(field source " + written + ")"));
    ASSERT_TRUE(graph) << written;
    EXPECT_EQ(graph->passes[0].source, meant);
  }
  for (const std::string atom : {"true", "null", "-0", "1.5", "1E+3"}) {
    EXPECT_EQ(code_of(parse_graph(text_with("(field source " + atom + ")"))), "GRAPH_SHAPE");
  }
  EXPECT_EQ(parse_graph(R"(("yawn-graph"1("object"("field""passes"("array"))(field id g))))")->id,
            "g");
}

TEST(GraphText, FieldsHaveTheirTypes) {
  const auto draw = [](const std::string& field) {
    return text_with("(field draw (object (field " + field + ")))");
  };
  for (const auto& [text, code] : Cases{
           {"(yawn-graph 1 (array))", "GRAPH_SHAPE"},
           {"(yawn-graph 1 (object (field id g)))", "GRAPH_SHAPE"},
           {draw("vertices 4294967295"), "ok"},
           {draw("vertices 4294967296"), "GRAPH_SHAPE"},
           {draw("vertices -1"), "GRAPH_SHAPE"},
           {draw("vertices 3.0"), "GRAPH_SHAPE"},
           {draw("vertices 1e3"), "GRAPH_SHAPE"},
           {draw("vertices null"), "GRAPH_SHAPE"},
           {draw("triangles null"), "ok"},
           {draw("baseVertex -2147483648"), "ok"},
           {draw("baseVertex 2147483648"), "GRAPH_SHAPE"},
           {text_with("(field depth null) (field indexBuffer null)"), "ok"},
           {text_with("(field draw null)"), "GRAPH_SHAPE"},
           {text_with("(field dispatch (array 1 1))"), "GRAPH_SHAPE"},
           {text_with("(field bindings (array (object (field resource r))))"), "GRAPH_SHAPE"},
           {text_with("(field tone (object (field exposure 1e39)))"), "GRAPH_SHAPE"},
           {with_pipeline("(field primitive (object (field cullMode none)))"), "ok"},
           {with_pipeline("(field primitive (object (field conservative true)))"),
            "GRAPH_PRIMITIVE"},
           {with_pipeline("(field depthStencil (object (field format f)))"), "GRAPH_DEPTH_STENCIL"},
           {with_pipeline("(field multisample 4)"), "GRAPH_MULTISAMPLE"}}) {
    EXPECT_EQ(code_of(parse_graph(text)), code) << text;
  }
}

std::string with_sampler(const std::string& fields) {
  return text_with("", "(field resources (object (field samplers (array (object (field id s) " +
                           fields + ")))))");
}

std::string object(const std::string& key, const std::string& field) {
  return "(field " + key + " (object (field " + field + ")))";
}

TEST(GraphText, WhatWouldTakeADefaultUnawaresIsRefusedByName) {
  const auto color = [](const std::string& field) {
    return text_with("(field color (array (object (field resource r) (field " + field + "))))");
  };
  for (const auto& [text, ending] :
       Cases{{with_sampler("(field descriptor 3)"), "descriptor must be an object"},
             {with_sampler(object("descriptor", "magFilter 1")), "magFilter must be a string"},
             {with_pipeline(object("multisample", "count four")), "from 0 to 4294967295"},
             {color("laod load"), R"("laod" may be meant for "load")"},
             {color("load clear) (field lod load"), R"("lod" may be meant for "load")"},
             {color("esolve canvas"), R"("esolve" may be meant for "resolve")"},
             {color("loadOp load"), R"("loadOp", for which graphs have "load")"},
             {text_with("(field stencilRef 1)"), R"(for which graphs have "stencilReference")"},
             {with_pipeline(object("overrides", "a 1")), R"(for which graphs have "constants")"},
             {text_with("(field vertex_buffers (array))"), R"(may be meant for "vertexBuffers")"},
             {text_with("(field instances 9)"), R"("instances", which belongs in "draw")"},
             {with_pipeline(object("primitive", "conservative true")), "support only as false"},
             {with_sampler("(field magFilter linear)"), R"(which belongs in "descriptor")"},
             {with_sampler(object("descriptor", "maxAnisotropy 4")), R"(have "anisotropyClamp")"},
             {with_pipeline(object("vertex", "entry_point v")), R"(graphs have "entry")"},
             {with_pipeline(object("fragment", "constants (object (field k one))")),
              R"(pipelines.render["p"].fragment.constants.k must be a number, true or false)"},
             {with_pipeline(object("fragment", "constants (object (field k -1e310))")),
              "constants.k must be a number that a double holds"},
             {with_pipeline(object("layout", "bindGroupLayouts (array)")),
              "each binding of each group"}}) {
    const std::string message = message_of(parse_graph(text));
    EXPECT_TRUE(message.ends_with(ending)) << message << "\nshould end with " << ending;
  }
}

TEST(GraphText, AFieldInTheWrongPlaceIsRefused) {
  const auto list = [](const std::string& key, const std::string& fields) {
    return "(field " + key + " (array (object (field " + fields + "))))";
  };
  const auto binding = [&](const std::string& field) {
    return text_with(list("bindings", "binding 0) (field resource r) (field " + field));
  };
  const std::string color = list("color", "resource r");
  for (const auto& [text, ending] :
       Cases{{binding("baseMipLevel 1"), R"(belongs in "view")"},
             {binding("mipLevel 1"), R"(have "baseMipLevel" in "view")"},
             {text_with(color + "(field load load)"), R"(belongs in "color[]")"},
             {text_with(color + "(field aspect all)"), R"(belongs in "color[].view")"},
             {text_with(color + "(field loadOp load)"), R"(have "load" in "color[]")"},
             {text_with("(field depthLoadOp load)"), R"(have "load" in "depth")"},
             {text_with("(field constants 1)"), R"(have "pipelines.render[].constants")"},
             {text_with("(field maxDrawCount 1)"), "which graphs do not support"},
             {text_with(list("color", "resource r) (field blend add")), R"(targets[].blend")"},
             {text_with(object("draw", "indirect r")), "belongs one level further out"},
             {with_pipeline(object("vertex", "primitive p")), "belongs one level further out"},
             {with_pipeline("(field entryPoint v)"), R"(have "entry" in "vertex")"},
             {with_pipeline("(field sampleCount 4)"), R"(have "count" in "multisample")"},
             {with_pipeline(object("multisample", "sampleCount 4")), R"(have "count")"},
             {with_pipeline(object("primitive", "indexFormat uint16")), R"("stripIndexFormat")"},
             {with_pipeline(object("vertex", "attributes a")), R"("buffers[].attributes")"},
             {with_pipeline("(field fragment (object (field writeMask 1) " +
                            list("targets", "format canvas") + "))"),
              R"(belongs in "targets[]")"}}) {
    const std::string message = message_of(parse_graph(text));
    EXPECT_TRUE(message.ends_with(ending)) << message << "\nshould end with " << ending;
  }
  for (const std::string& text :
       {binding("type texture) (field id mine"),
        text_with("(field slot 1) (field x 9)", "(field source s)"),
        with_sampler("(field description d)"), with_pipeline("(field polygonMode fill)"),
        with_pipeline("(field layout auto) (field constants (array))")}) {
    EXPECT_EQ(message_of(parse_graph(text)), "ok") << text;
  }
}

TEST(GraphText, EveryFieldIsKnownWhenMisspelt) {
  const std::string text = to_text(full_graph());
  const std::string opening = "(field \"";
  int fields = 0;
  for (std::size_t at = 0; (at = text.find(opening, at)) != std::string::npos; ++fields) {
    at += opening.size();
    const std::size_t end = text.find('"', at);
    std::string key = text.substr(at, end - at);
    if (key[0] == '_') continue;  // The name of a constant.
    if (key.size() == 1) key[0] += 'A' - 'a';
    if (key.size() > 1) key += key.back();
    const auto graph = parse_graph(std::string(text).replace(at, end - at, key));
    EXPECT_NE(message_of(graph).find('"' + key + "\" may be meant"), std::string::npos)
        << key << ": " << message_of(graph);
  }
  EXPECT_GT(fields, 140);
}

TEST(GraphText, FieldsThatMeanNothingHereAreIgnored) {
  const std::string others =
      "(field label l) (field name n) (field debug true) (field ids (array 1)) (field meta 2)";
  for (const std::string& text :
       {text_with(others, others), with_pipeline(others), with_sampler(others),
        with_pipeline("(field layout auto) (field vertex (object (field constants (object))))"),
        with_pipeline(object("primitive", "polygonMode fill) (field unclippedDepth false")),
        with_sampler(object("descriptor", "compare null) (field maxAnisotropy 1"))}) {
    EXPECT_EQ(message_of(parse_graph(text)), "ok") << text;
  }
}

TEST(GraphText, AFaultIsPlacedHoweverTheFileWasSaved) {
  for (const auto& [start, end_of_line] : Cases{{"", "\n"}, {"\xef\xbb\xbf", "\r\n"}}) {
    const auto text = [first = start, ending = end_of_line](const std::string& value) {
      const std::string fields = "\t(field é 1) (field after " + value;
      return std::string(first)
          .append(text_with(std::string(ending).append(fields).append(")")))
          .append(ending);
    };
    EXPECT_EQ(parse_graph(text("(array b)"))->passes[0].after, std::vector<std::string>{"b"});
    EXPECT_EQ(message_of(parse_graph(text("(array b 7)"))),
              R"(line 2, column 36: passes["a"].after[1] must be a string)");
    EXPECT_EQ(message_of(parse_graph(text("(list)"))),
              "line 2, column 27: expected (array or (object");
  }
}

TEST(GraphText, EveryFieldSurvivesARoundTrip) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  Graph graph = full_graph();
  for (int round = 0; round < 100; ++round) {
    const auto again = parse_graph(to_text(graph));
    ASSERT_TRUE(again && *again == graph) << message_of(again) << "\n" << to_text(graph);

    graph.id.resize(random() % 20);
    for (char& c : graph.id) c = static_cast<char>(random() % 128);
    graph.passes[0].color[0].clear.resize(20);
    for (float& number : graph.passes[0].color[0].clear) {
      number = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
      if (!std::isfinite(number)) number = 0;
    }
  }
}

TEST(GraphText, LimitsAreExact) {
  // The root, the list of passes and the pass are three levels.
  const auto nested = [](std::size_t depth) {
    return with_ignored(repeated("(array ", depth - 3) + repeated(")", depth - 3));
  };
  EXPECT_EQ(code_of(parse_graph(nested(256))), "ok");
  EXPECT_EQ(code_of(parse_graph(nested(257))), "GRAPH_WIRE");
  EXPECT_EQ(code_of(parse_graph(nested(100'000))), "GRAPH_WIRE");
  EXPECT_EQ(code_of(parse_graph(std::string(Graph::max_text_bytes + 1, ' '))), "GRAPH_LIMIT");

  // A list is counted before any of it is read.
  const auto passes = [](std::size_t count) {
    return "(yawn-graph 1 (object (field id g) (field passes (array" + repeated(" 0", count) +
           "))))";
  };
  EXPECT_EQ(code_of(parse_graph(passes(Graph::max_passes))), "GRAPH_SHAPE");
  EXPECT_EQ(code_of(parse_graph(passes(Graph::max_passes + 1))), "GRAPH_LIMIT");

  Graph graph = full_graph();
  graph.pipelines.compute.resize(Graph::max_pipelines - 1);
  EXPECT_EQ(code_of(to_graphviz(graph)), "ok");
  graph.pipelines.compute.emplace_back();
  EXPECT_EQ(message_of(to_graphviz(graph)), "a graph has at most 65536 pipelines");
  graph.resources.buffers.resize(Graph::max_resources - 1);
  EXPECT_EQ(message_of(to_graphviz(graph)), "a graph has at most 262144 resources");
  graph.passes.resize(Graph::max_passes + 1);
  EXPECT_EQ(message_of(to_graphviz(std::move(graph))), "a graph has at most 262144 passes");
}

}  // namespace
}  // namespace test
