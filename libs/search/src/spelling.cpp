#include "spelling.hpp"

#include <algorithm>
#include <string>

#include "offstage/detail/text.hpp"

namespace offstage::search::detail {
namespace {

/// In lower case, with nothing between its words.
std::string folded(std::string_view name) {
  std::string letters = offstage::detail::lower_case(name);
  std::erase_if(letters, [](char letter) { return std::string_view("_- ").contains(letter); });
  return letters;
}

/// Whether a letter is added, dropped, changed, or swapped with the next.
bool one_slip_apart(std::string_view a, std::string_view b) {
  while (!a.empty() && b.starts_with(a.front())) a.remove_prefix(1), b.remove_prefix(1);
  while (!a.empty() && b.ends_with(a.back())) a.remove_suffix(1), b.remove_suffix(1);
  const bool swapped = a.size() == 2 && b.size() == 2 && a[0] == b[1] && a[1] == b[0];
  return swapped || (a.size() <= 1 && b.size() <= 1);
}

}  // namespace

bool misspells(std::string_view given, std::string_view name) {
  const std::string a = folded(given);
  const std::string b = folded(name);
  return a == b || (std::min(a.size(), b.size()) >= 5 && a[0] == b[0] &&
                    (b.starts_with(a) || one_slip_apart(a, b)));
}

}  // namespace offstage::search::detail
