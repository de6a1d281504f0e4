#include "render/json_input.hpp"

#include <array>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <format>
#include <memory>
#include <system_error>

namespace offstage::cli::script {
namespace {

constexpr int max_depth = 64;

bool is_deeper(const Json& value, int depth) {
  if (!value.is_structured()) return false;
  return depth == 0 ||
         std::ranges::any_of(value, [&](const Json& item) { return is_deeper(item, depth - 1); });
}

}  // namespace

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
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

std::uint32_t whole(const Json& value, std::string_view what, std::uint32_t least,
                    std::uint32_t most) {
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

std::string excerpt(const Json& value) {
  return detail::shortened(value.dump(-1, ' ', false, Json::error_handler_t::replace), 200);
}

}  // namespace offstage::cli::script
