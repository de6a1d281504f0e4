#include "figures.hpp"

#include <malloc.h>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <span>
#include <string_view>

#include "command.hpp"

namespace bench {

double heap_bytes() {
  const auto heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

double quantile(std::vector<double> samples, double share) {
  const auto rank =
      static_cast<std::ptrdiff_t>(std::ceil(share * static_cast<double>(samples.size())));
  const auto nth = samples.begin() + std::clamp<std::ptrdiff_t>(rank, 1, std::ssize(samples)) - 1;
  std::ranges::nth_element(samples, nth);
  return *nth;
}

double median(std::vector<double> samples) { return quantile(std::move(samples), 0.5); }

Figures::Figures(int argc, char** argv) {
  for (const char* argument : std::span(argv, argc).subspan(1)) {
    json_ = std::string_view(argument) == "--json";
    if (!json_) {
      std::fprintf(stderr, "unknown argument %s: a benchmark takes only --json\n", argument);
      std::quick_exit(2);
    }
  }
}

void Figures::add(std::string key, std::variant<double, std::string> value, std::string meaning) {
  rows_.push_back({std::move(key), std::move(value), std::move(meaning)});
}

void Figures::add_from_script(const std::string& path, const std::string& meaning) {
  const auto found = nlohmann::ordered_json::parse(output_of("node \"" + path + "\""));
  for (const auto& [key, value] : found.items()) add(key, value.get<double>(), meaning);
}

void Figures::print() const {
  if (json_) {
    nlohmann::ordered_json object;
    for (const Row& row : rows_) {
      std::visit([&](const auto& value) { object[row.key] = value; }, row.value);
    }
    std::puts(object.dump().c_str());
    return;
  }
  for (const auto& [key, value, meaning] : rows_) {
    if (const auto* number = std::get_if<double>(&value)) {
      std::printf("%-32s %12.4g  %s\n", key.c_str(), *number, meaning.c_str());
    } else {
      std::printf("%-32s %12s  %s\n", key.c_str(), std::get<1>(value).c_str(), meaning.c_str());
    }
  }
}

}  // namespace bench
