#include "graph/source.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <concepts>
#include <limits>

#include "graph/fields.hpp"
#include "graph/strays.hpp"
#include "graph/syntax.hpp"
#include "refusal.hpp"

namespace offstage::render {
namespace detail {
namespace {

using Kind = Node::Kind;

bool is_empty(const Node& node) { return node.kind >= Kind::array && node.length == 0; }

struct ListRule {
  List list;
  std::size_t limit;
};

template <class T>
constexpr std::optional<ListRule> list_of{};
template <>
constexpr std::optional list_of<BufferSpec> = ListRule{List::buffers, Graph::max_resources};
template <>
constexpr std::optional list_of<TextureSpec> = ListRule{List::textures, Graph::max_resources};
template <>
constexpr std::optional list_of<SamplerSpec> = ListRule{List::samplers, Graph::max_resources};
template <>
constexpr std::optional list_of<RenderPipeline> = ListRule{List::render, Graph::max_pipelines};
template <>
constexpr std::optional list_of<ComputePipeline> = ListRule{List::compute, Graph::max_pipelines};
template <>
constexpr std::optional list_of<Pass> = ListRule{List::passes, Graph::max_passes};

template <Record T>
constexpr auto names_of =
    std::apply([](const auto&... field) { return std::array{field.name...}; }, fields<T>);

/// Whether it is a field that would take a default if it were written in the wrong place.
template <Record T>
bool is_optional_field(std::string_view key) {
  const auto is_it = [&](const auto& field) {
    return field.name == key && field.rule != Rule::required;
  };
  return std::apply([&](const auto&... field) { return (is_it(field) || ...); }, fields<T>);
}

/// Whether a key that is no field of its object seems a misspelling of this one. If so, this is
/// what to say of it.
template <class Owner, class T>
std::string meant_for(const Field<Owner, T>& field, std::string_view key, bool is_given) {
  // A field that is required, and there, cannot be what was left to a default.
  if ((field.rule == Rule::required && is_given) || !resembles(key, field.name)) return "";
  return "; " + quote(key) + " may be meant for " + quote(field.name);
}

/// An object that knows a key, as a field or as one of WebGPU's.
struct Home {
  /// The way to it, such as `.color[].view`.
  std::string path{};
  /// Null for a field.
  const Foreign* member = nullptr;
};

/// Looks at any depth, also in objects that were left out, but not in an item that has an id.
template <class T>
std::optional<Home> find_home(const T& value, std::string_view key) {
  std::optional<Home> home;
  // A pass's own `x`, `y`, `width` and `height` are more likely its place in an editor.
  if constexpr (Record<T> && !std::same_as<T, Viewport> && !std::same_as<T, Scissor>) {
    if (std::ranges::contains(names_of<T>, key)) return Home();
    const auto member = std::ranges::find(foreign<T>, key, &Foreign::name);
    if (member != foreign<T>.end()) return Home{.member = &*member};
    const auto look_in = [&](const auto& field) {
      home = find_home(value.*field.member, key);
      if (home) home->path.insert(0, "." + std::string(field.name));
      return home.has_value();
    };
    std::apply([&](const auto&... field) { (void)(look_in(field) || ...); }, fields<T>);
  } else if constexpr (requires { value.has_value(); }) {
    home = value ? find_home(*value, key) : find_home(typename T::value_type(), key);
  } else if constexpr (requires { requires Record<typename T::value_type>; }) {
    if (!list_of<typename T::value_type> && !value.empty()) home = find_home(value.front(), key);
    if (home) home->path.insert(0, "[]");
  }
  return home;
}

/// Each `read` is false after a fault, which it has noted.
class Reader {
 public:
  Reader(const Document& document, Source& source) : document_(document), source_(source) {}

  Result<void> read_graph() {
    if (read(document_.root(), source_.graph)) return {};
    return refuse(code_, position_in(source_.text, offset_) + ": " + explanation());
  }

 private:
  bool fault(const Node& node, std::string why, std::string_view code = "GRAPH_SHAPE") {
    code_ = code;
    offset_ = node.offset;
    why_ = std::move(why);
    path_.clear();
    return false;
  }

  /// Adds the enclosing field or item to the path of the fault.
  bool within(std::string_view step) {
    if (!path_.empty() && path_.front() != '[') path_.insert(0, ".");
    path_.insert(0, step);
    return false;
  }

  std::string explanation() const { return (path_.empty() ? "the graph" : path_) + " " + why_; }

  bool read(const Node& node, std::string& value) {
    if (node.kind != Kind::string) return fault(node, "must be a string");
    value = document_.string(node, scratch_);
    return true;
  }

  bool read(const Node& node, bool& value) {
    if (node.kind != Kind::boolean) return fault(node, "must be true or false");
    value = document_.raw(node) == "true";
    return true;
  }

  bool read(const Node& node, float& value) {
    // Halfway from the largest float to the next power of two, where rounding gives infinity.
    constexpr double too_large = 0x1.ffffffp127;
    const bool is_number = node.kind == Kind::integer || node.kind == Kind::fraction;
    const double number = is_number ? document_.number(node) : too_large;
    if (std::abs(number) >= too_large) return fault(node, "must be a number that a float holds");
    value = static_cast<float>(number);
    return true;
  }

  template <std::integral T>
  bool read(const Node& node, T& value) {
    if (node.kind == Kind::integer) {
      const std::string_view text = document_.raw(node) == "-0" ? "0" : document_.raw(node);
      const char* const digits = &text.front();
      if (std::from_chars(digits, digits + text.size(), value).ec == std::errc()) return true;
    }
    return fault(node, "must be an integer from " + std::to_string(std::numeric_limits<T>::min()) +
                           " to " + std::to_string(std::numeric_limits<T>::max()));
  }

  bool read(const Node& node, Side& side) {
    if (node.kind == Kind::string) return read(node, side.emplace<std::string>());
    std::uint32_t texels = 0;
    return read(node, texels) && (side = texels, true);
  }

  bool read(const Node& node, Workgroups& workgroups) {
    std::vector<std::uint32_t> counts;
    if (!read(node, counts)) return false;
    if (counts.size() != 3) return fault(node, "must have three items");
    workgroups = {counts[0], counts[1], counts[2]};
    return true;
  }

  bool read_constant(const Node& node, double& value) {
    if (node.kind == Kind::boolean) {
      value = document_.raw(node) == "true" ? 1 : 0;
    } else if (node.kind == Kind::integer || node.kind == Kind::fraction) {
      value = document_.number(node);
    } else {
      return fault(node, "must be a number, true or false");
    }
    return std::isfinite(value) || fault(node, "must be a number that a double holds");
  }

  bool read(const Node& node, Constants& constants) {
    if (is_empty(node)) return true;
    if (node.kind != Kind::object) return fault(node, "must be an object");
    for (const Node* key = &node + 1; key != node.next(); key = key->next()->next()) {
      const Node& value = *key->next();
      const std::string name(document_.string(*key, scratch_));
      if (!read_constant(value, constants[name])) return within(name);
    }
    return true;
  }

  bool read(const Node& node, std::vector<LayoutEntry>& layout) {
    const bool is_automatic =
        node.kind == Kind::string && document_.string(node, scratch_) == "auto";
    if (is_automatic || is_empty(node)) return true;
    if (node.kind == Kind::array) return read<LayoutEntry>(node, layout);
    return fault(node, "must be auto, or an array with an entry for each binding of each group");
  }

  template <class T>
  bool read(const Node& node, std::optional<T>& value) {
    return read(node, value.emplace());
  }

  template <class T>
  bool read(const Node& node, std::vector<T>& items) {
    if (node.kind != Kind::array) return fault(node, "must be an array");
    std::size_t count = 0;
    for (const Node* item = &node + 1; item != node.next(); item = item->next()) ++count;
    // So that a short text cannot ask for much memory.
    constexpr std::size_t limit = list_of<T> ? list_of<T>->limit : Graph::max_passes;
    if (count > limit) {
      return fault(node, "has more than " + std::to_string(limit) + " items", "GRAPH_LIMIT");
    }
    items.reserve(count);
    for (const Node* item = &node + 1; item != node.next(); item = item->next()) {
      if constexpr (list_of<T>) {
        source_.offsets[std::to_underlying(list_of<T>->list)].push_back(item->offset);
      }
      if (!read(*item, items.emplace_back())) return within(step_to(items));
    }
    return true;
  }

  template <class T>
  static std::string step_to(const std::vector<T>& items) {
    if constexpr (list_of<T>) {
      if (!items.back().id.empty()) return "[" + quote(items.back().id) + "]";
    }
    return "[" + std::to_string(items.size() - 1) + "]";
  }

  template <Record T>
  bool read(const Node& node, T& record) {
    if (node.kind != Kind::object) return fault(node, "must be an object");
    constexpr auto& names = names_of<T>;
    std::array<const Node*, names.size()> values{};
    bool has_strays = false;
    for (const Node* key = &node + 1; key != node.next(); key = key->next()->next()) {
      const auto name = std::ranges::find(names, document_.string(*key, scratch_));
      if (name != names.end()) values[name - names.begin()] = key->next();
      has_strays = has_strays || name == names.end();
    }
    const auto read_all = [&](const auto&... field) {
      std::size_t index = 0;
      const auto outer = std::exchange(is_outer_field_, &is_optional_field<T>);
      const bool has_read = (read_field(values[index++], field, record) && ...);
      is_outer_field_ = outer;
      if (!has_read || (has_strays && !check_strays(node, values, record))) return false;
      index = 0;
      return (require(node, values[index++], field, record) && ...);
    };
    return std::apply(read_all, fields<T>);
  }

  /// `values` has an item for each field, which is null if that is not given.
  template <Record T>
  bool check_strays(const Node& object, std::span<const Node* const> values, const T& record) {
    for (const Node* key = &object + 1; key != object.next(); key = key->next()->next()) {
      const std::string name(document_.string(*key, scratch_));
      if (std::ranges::contains(names_of<T>, name)) continue;
      std::string why;
      const auto ask_fields = [&](const auto&... field) {
        std::size_t index = 0;
        return ((why = meant_for(field, name, values[index++] != nullptr)).empty() && ...);
      };
      const Node& value = *key->next();
      if (const std::optional<Home> home = find_home(record, name)) {
        why = advice_for(*home, value);
      } else if (!list_of<T> && is_outer_field_(name)) {
        why = ", which belongs one level further out";
      } else if (std::apply(ask_fields, fields<T>)) {
        const Foreign* const member = find_foreign(foreign<T>, name);
        if (member != nullptr) why = advice_for({.member = member}, value);
      }
      if (!why.empty()) return fault(*key, "cannot have the field " + quote(name) + why);
    }
    return true;
  }

  /// Empty if the value asks for nothing.
  std::string advice_for(const Home& home, const Node& value) {
    if (home.member == nullptr) return ", which belongs in " + quote(home.path.substr(1));
    if (is_harmless(value, *home.member)) return "";
    if (home.path.empty() || home.member->ours.empty()) return advice_on(*home.member);
    return advice_on(*home.member) + " in " + quote(home.path.substr(1));
  }

  bool is_harmless(const Node& value, const Foreign& member) {
    if (value.kind >= Kind::array) return is_empty(value);
    return value.kind == Kind::null ||
           (!member.harmless.empty() && document_.string(value, scratch_) == member.harmless);
  }

  template <class Owner, class T>
  bool require(const Node& object, const Node* value, const Field<Owner, T>& field,
               [[maybe_unused]] const Owner& record) {
    if (value != nullptr || field.rule != Rule::required) return true;
    if constexpr (std::same_as<Owner, Pass>) {
      if (field.name == "pipeline" && is_built_in(record)) return true;
    }
    return fault(object, "needs the field " + quote(field.name));
  }

  template <class Owner, class T>
  bool read_field(const Node* value, const Field<Owner, T>& field, Owner& record) {
    if (value == nullptr) return true;
    if (value->kind == Kind::null && field.rule == Rule::nullable) return true;
    if (read(*value, record.*field.member)) return true;
    within(field.name);
    if (field.later_code.empty()) return false;

    record.*field.member = Owner().*field.member;
    const auto pipeline = static_cast<std::uint32_t>(source_.graph.pipelines.render.size() - 1);
    source_.faults.try_emplace({pipeline, field.later_code}, explanation());
    return true;
  }

  const Document& document_;
  Source& source_;
  std::string scratch_;
  /// For the object that holds the one being read.
  bool (*is_outer_field_)(std::string_view) = &is_optional_field<Graph>;

  std::string_view code_;
  std::uint32_t offset_ = 0;
  std::string why_;
  std::string path_;
};

}  // namespace

const std::string& Source::id_of(Item item) const {
  switch (item.list) {
    case List::buffers:
      return graph.resources.buffers[item.index].id;
    case List::textures:
      return graph.resources.textures[item.index].id;
    case List::samplers:
      return graph.resources.samplers[item.index].id;
    case List::render:
      return graph.pipelines.render[item.index].id;
    case List::compute:
      return graph.pipelines.compute[item.index].id;
    default:
      return graph.passes[item.index].id;
  }
}

std::string Source::describe(Item item) const {
  constexpr std::array nouns{"buffer ", "texture ", "sampler ", "pipeline ", "pipeline ", "pass "};
  std::string name = nouns[std::to_underlying(item.list)] + quote(id_of(item));
  if (text.empty()) return name;
  return name + " (" + position_in(text, offsets[std::to_underlying(item.list)][item.index]) + ")";
}

std::unexpected<Error> Source::blame(Item item, std::string_view code,
                                     const std::string& why) const {
  return refuse(code, describe(item) + ": " + why);
}

Result<Source> read_source(std::string text) {
  Source source{.text = std::move(text)};
  return Document::parse(source.text)
      .and_then([&](const Document& document) { return Reader(document, source).read_graph(); })
      .transform([&] { return std::move(source); });
}

}  // namespace detail

Result<Graph> parse_graph(std::string_view text) {
  Result<detail::Source> source = detail::read_source(std::string(text));
  if (!source) return std::unexpected(source.error());
  if (source->faults.empty()) return std::move(source->graph);
  const auto& [where, why] = *source->faults.begin();
  return source->blame({detail::List::render, where.first}, where.second, why);
}

}  // namespace offstage::render
