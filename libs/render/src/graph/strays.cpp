#include "graph/strays.hpp"

#include <algorithm>

#include "refusal.hpp"

namespace offstage::render::detail {
namespace {

std::string letters_of(std::string_view name) {
  std::string letters = offstage::detail::lower_case(name);
  std::erase_if(letters, [](char letter) { return letter == '_' || letter == '-'; });
  return letters;
}

bool swaps_neighbours(std::string given, std::string_view name) {
  const auto first = std::ranges::mismatch(given, name).in1;
  if (given.end() - first < 2) return false;
  std::iter_swap(first, first + 1);
  return given == name;
}

/// Short words are too easily near by chance, as "mode" is to "code".
bool slips_at_start(std::string_view given, std::string_view name) {
  if (name.size() < 6 || given.empty()) return false;
  return given == name.substr(1) || given.substr(1) == name || given.substr(1) == name.substr(1);
}

}  // namespace

bool resembles(std::string_view given, std::string_view name) {
  // These are notes, however near they come to a field such as "descriptor".
  if (given == "label" || given == "description") return false;
  if (given.size() > 2 * name.size() || name.size() > 2 * given.size()) return false;
  const std::string ours = letters_of(name);
  const std::string theirs = letters_of(given);
  return theirs == ours || swaps_neighbours(theirs, ours) || slips_at_start(theirs, ours) ||
         !offstage::detail::slip_hint(theirs, ours).empty();
}

const Foreign* find_foreign(std::span<const Foreign> members, std::string_view name) {
  const auto found =
      std::ranges::find_if(members, [&](auto& each) { return resembles(name, each.name); });
  return found == members.end() ? nullptr : &*found;
}

std::string advice_on(const Foreign& member) {
  if (!member.ours.empty()) return ", for which graphs have " + quote(member.ours);
  if (member.harmless.empty()) return ", which graphs do not support";
  return ", which graphs support only as " + std::string(member.harmless);
}

}  // namespace offstage::render::detail
