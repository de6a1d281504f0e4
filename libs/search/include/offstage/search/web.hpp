#pragma once

// For programs that Emscripten compiles.

#include <vector>

#include "offstage/search/detail/rules.hpp"
#include "offstage/search/requests.hpp"

namespace offstage::search {
namespace detail {

int serve_in_worker(std::vector<const Rules*> games, const Settings& defaults);

}  // namespace detail

/// The `main` of a program that `offstage_search_worker` builds returns this. It returns at once,
/// and speaks the search protocol from the event loop. `init` chooses among the games by name, and
/// gets the first if it names none. `defaults` are the settings that it leaves out.
template <Game First, Game... Others>
[[nodiscard]] int serve(const Settings& defaults = {}) {
  return detail::serve_in_worker({&detail::rules_of<First>, &detail::rules_of<Others>...},
                                 defaults);
}

}  // namespace offstage::search
