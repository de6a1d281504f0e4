#include "render/script.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <set>

#include "offstage/detail/text.hpp"
#include "offstage/render/graph.hpp"

namespace offstage::cli::script {
namespace {

namespace fs = std::filesystem;

constexpr std::uint32_t longest_side = 8192;

render::Picture picture_of(Members& members) {
  std::map<std::string, std::array<std::uint8_t, 4>, std::less<>> colors;
  const Json& palette = members["palette"];
  for (const auto& entry : expect(palette.is_object(), palette, "palette", "an object").items()) {
    const std::string what = "the colour " + detail::quoted(entry.key());
    const Json& color = entry.value();
    expect(color.is_array() && color.size() == 4, color, what, "[r, g, b, a]");
    for (std::size_t i = 0; i < 4; ++i) {
      colors[entry.key()][i] = whole(color[i], "each channel of " + what, 0, 255);
    }
  }

  render::Picture picture;
  const auto continues = [](char /*before*/, char byte) { return (byte & 0xC0) == 0x80; };
  for (const std::string& row : texts(members["map"], "map")) {
    ++picture.height;
    std::uint32_t width = 0;
    for (const auto bytes : row | std::views::chunk_by(continues)) {
      const auto color = colors.find(std::string_view(bytes));
      if (color == colors.end()) {
        throw Unusable(std::format("the palette lacks {}, which is in row {} of the map",
                                   detail::quoted(std::string_view(bytes)), picture.height));
      }
      picture.data.insert(picture.data.end(), color->second.begin(), color->second.end());
      ++width;
    }
    if (picture.height == 1) picture.width = width;
    if (width == 0) throw Unusable(std::format("row {} of the map is empty", picture.height));
    if (width != picture.width) {
      throw Unusable(std::format("row {} of the map is {} wide, and the first is {}",
                                 picture.height, width, picture.width));
    }
  }
  return picture;
}

Lanes lanes_of(Members& step) {
  Lanes lanes{text(step["array"], "array"), whole(step["row"], "row")};
  if (const Json* lane = step.find("lane")) lanes.lane = whole(*lane, "lane");
  for (const Json& value : list(step["values"], "values")) {
    lanes.values.push_back(expect(value.is_number(), value, "each of values", "a number"));
  }
  return lanes;
}

Pixels pixels_of(Members& step) {
  const Json* tolerance = step.find("tolerance");
  return {picture_of(step),
          tolerance != nullptr ? static_cast<int>(whole(*tolerance, "tolerance", 0, 255)) : 0};
}

Profile profile_of(Members& step) {
  Profile profile;
  for (const std::string& source : texts(step["names"], "names")) {
    Result<Pattern> pattern = Pattern::compile(source);
    if (!pattern) {
      throw Unusable(std::format("cannot use {} as a regular expression: {}",
                                 detail::quoted(source), pattern.error().message));
    }
    profile.names.push_back(*std::move(pattern));
  }
  return profile;
}

class Reader {
 public:
  explicit Reader(fs::path folder) : folder_(std::move(folder)) {}

  Script read(const Json& document) && {
    Members top(document, "the script");
    const Json& canvas = top["canvas"];
    expect(canvas.is_array() && canvas.size() == 2, canvas, "canvas", "[width, height]");
    script_.canvas = {whole(canvas[0], "the canvas's width", 1, longest_side),
                      whole(canvas[1], "the canvas's height", 1, longest_side)};
    script_.arena_bytes = whole(top["arenaBytes"], "arenaBytes", 64, 0U - 64);
    if (const Json* needs = top.find("needs")) {
      expect(needs->is_array(), *needs, "needs", "a list");
      script_.on_demand = std::count(needs->begin(), needs->end(), "onDemand") != 0;
    } else if (const std::string slips = top.slips_for("needs"); !slips.empty()) {
      script_.warnings.push_back("the script has no needs" + slips);
    }
    const Json& steps = top["steps"];
    for (const Json& step : expect(steps.is_array(), steps, "steps", "a list")) add(step);
    for (const std::string& label : open_labels_) {
      script_.warnings.push_back("no step checks the reply to " + detail::quoted(label));
    }
    return std::move(script_);
  }

 private:
  void add(const Json& value) {
    std::string name = std::format("step {}", script_.steps.size() + 1);
    try {
      Members step(value, "a step");
      const std::string op = text(step["op"], "op");
      const Json* type = op == "request" ? step.find("type") : nullptr;
      const std::string words =
          detail::quoted(type && type->is_string() ? op + " " + text(*type, "type") : op);
      name += " (" + words.substr(1, words.size() - 2) + ")";
      script_.steps.push_back({name, op_of(op, step)});
      step.warn_of_others(name, script_.warnings);
    } catch (const Unusable& fault) {
      throw Unusable(name + ": " + fault.what());
    }
  }

  Op op_of(const std::string& op, Members& step) {
    if (op == "request") return request_of(step);
    if (op == "commit") return Commit();
    if (op == "pending") return Pending{labels_of(step, false)};
    if (op == "replies") return Replies{labels_of(step, true)};
    if (op == "write") return Write{lanes_of(step)};
    if (op == "read") return Read{lanes_of(step)};
    if (op == "frame") return Frame();
    if (op == "pixels") return pixels_of(step);
    if (op == "still") return Still();
    if (op == "profile") return profile_of(step);
    constexpr auto ops =
        std::to_array<std::string_view>({"request", "commit", "pending", "replies", "write", "read",
                                         "frame", "pixels", "still", "profile"});
    throw Unusable(detail::unknown_name("op", op, ops));
  }

  Request request_of(Members& step) {
    Request request{.message = Json::object()};
    if (const Json* fields = step.find("fields")) {
      request.message = expect(fields->is_object(), *fields, "fields", "an object");
    }
    if (const Json* error = step.find("error")) request.error = text(*error, "error");
    if (const Json* result = step.find("result")) request.result.emplace(*result);
    if (request.error && request.result) throw Unusable("it expects both a result and an error");
    // A script may test how a message with no proper type is refused.
    if (!request.error) text(step["type"], "type");
    if (const Json* type = step.find("type")) request.message["type"] = *type;

    if (const Json* graph = step.find("graph")) request.graph = graph_in(text(*graph, "graph"));
    if (const Json* image = step.find("image")) {
      Members members(*image, "image");
      request.image = picture_of(members);
    }
    if (const Json* hold = step.find("hold")) {
      request.hold = expect(hold->is_boolean(), *hold, "hold", "true or false");
    }
    if (const Json* label = step.find("label")) {
      request.label = text(*label, "label");
      if (!open_labels_.insert(*request.label).second) {
        throw Unusable("the label " + detail::quoted(*request.label) + " is still in use");
      }
    }
    return request;
  }

  std::shared_ptr<const std::string> graph_in(const std::string& file) {
    const fs::path path = folder_ / file;
    auto& graph = script_.graphs[path];
    // The worker refuses one that is too long.
    if (!graph) {
      graph = std::make_shared<std::string>(read_file(path, render::Graph::max_text_bytes));
    }
    return graph;
  }

  std::vector<std::string> labels_of(Members& step, bool closes_them) {
    std::vector<std::string> labels = texts(step["labels"], "labels");
    for (const std::string& label : labels) {
      if (!open_labels_.contains(label)) {
        throw Unusable("no request that is still to be checked has the label " +
                       detail::quoted(label));
      }
      if (closes_them) open_labels_.erase(label);
    }
    return labels;
  }

  fs::path folder_;
  Script script_;
  std::set<std::string> open_labels_;
};

}  // namespace

Result<Script> read_script(const fs::path& path) {
  std::string where;
  try {
    const std::string contents = read_file(path, max_script_bytes);
    where = path.string() + ": ";
    return Reader(path.parent_path()).read(parse(contents));
  } catch (const Unusable& fault) {
    return failure(where + fault.what());
  }
}

}  // namespace offstage::cli::script
