#include "render/script.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <format>
#include <ranges>
#include <set>
#include <stdexcept>
#include <system_error>

#include "offstage/render/graph.hpp"
#include "wire/fault.hpp"

namespace offstage::cli::script {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_script_bytes = std::size_t{16} << 20U;
constexpr int max_depth = 64;
constexpr std::uint32_t longest_side = 8192;

using Unusable = std::invalid_argument;

/// Stops soon after `limit` bytes.
std::string read_file(const fs::path& path, std::size_t limit) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             std::fclose);
  const auto check = [&] {
    if (file && std::ferror(file.get()) == 0) return;
    const std::string cause = std::generic_category().message(errno);
    throw Unusable(std::format("cannot read \"{}\": {}", path.string(), cause));
  };
  check();
  std::string text;
  for (std::array<char, 1 << 16> chunk; text.size() <= limit && std::feof(file.get()) == 0;) {
    text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    check();
  }
  return text;
}

bool is_deeper(const Json& value, int depth) {
  if (!value.is_structured()) return false;
  return depth == 0 ||
         std::ranges::any_of(value, [&](const Json& item) { return is_deeper(item, depth - 1); });
}

Json parse(const std::string& text) {
  if (text.size() > max_script_bytes) throw Unusable("a script may be 16 MiB long at most");
  try {
    Json document = Json::parse(text);
    if (is_deeper(document, max_depth)) throw Unusable("it is nested more than 64 levels deep");
    return document;
  } catch (const Json::exception& error) {
    // Without the library's tag, or its quote of what may be any bytes.
    std::string_view why = error.what();
    why.remove_prefix(why.find("] ") + 2);
    throw Unusable(std::format("it is not JSON in UTF-8: {}", why.substr(0, why.find("; last"))));
  }
}

const Json& expect(bool holds, const Json& value, std::string_view what, std::string_view kind) {
  if (holds) return value;  // NOLINT(bugprone-return-const-ref-*): it is a part of the script
  throw Unusable(std::format("{} must be {}, not {}", what, kind, excerpt(value)));
}

std::uint32_t whole(const Json& value, std::string_view what, std::uint32_t least = 0,
                    std::uint32_t most = ~0U) {
  const double number = value.is_number() ? value.get<double>() : -1;
  expect(number >= least && number <= most && number == std::floor(number), value, what,
         std::format("a whole number from {} to {}", least, most));
  return static_cast<std::uint32_t>(number);
}

std::string text(const Json& value, std::string_view what) {
  return expect(value.is_string(), value, what, "a string");
}

const Json& list(const Json& value, std::string_view what) {
  return expect(value.is_array() && !value.empty(), value, what, "a list that is not empty");
}

std::vector<std::string> texts(const Json& value, std::string_view what) {
  const std::string each = std::format("each of {}", what);
  std::vector<std::string> items;
  for (const Json& item : list(value, what)) items.push_back(text(item, each));
  return items;
}

/// An object, and the names that have been asked of it.
class Members {
 public:
  Members(const Json& value, std::string_view what)
      : object_(expect(value.is_object(), value, what, "an object")) {}

  /// Null if there is none.
  const Json* find(std::string_view name) {
    known_.push_back(name);
    const auto found = object_.find(name);
    return found == object_.end() ? nullptr : &*found;
  }

  const Json& operator[](std::string_view name) {
    if (const Json* value = find(name)) return *value;
    throw Unusable(std::format("\"{}\" is missing", name));
  }

  void warn_of_others(const std::string& step, std::vector<std::string>& warnings) const {
    for (const auto& member : object_.items()) {
      if (std::ranges::contains(known_, member.key())) continue;
      warnings.push_back(step + ": ignoring " +
                         detail::unknown_name("member", member.key(), known_));
    }
  }

 private:
  const Json& object_;
  std::vector<std::string_view> known_;
};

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
      picture.rgba.insert(picture.rgba.end(), color->second.begin(), color->second.end());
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

std::string excerpt(const Json& value) {
  std::string whole_text = value.dump(-1, ' ', false, Json::error_handler_t::replace);
  std::size_t length = 200;
  if (whole_text.size() <= length) return whole_text;
  while ((whole_text[length] & 0xC0) == 0x80) --length;
  return whole_text.substr(0, length) + "...";
}

}  // namespace offstage::cli::script
