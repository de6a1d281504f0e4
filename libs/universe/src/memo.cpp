#include "offstage/universe/detail/memo.hpp"

#include <algorithm>
#include <list>
#include <optional>

#include "drainage/graph.hpp"

namespace offstage::universe {
namespace {

constexpr std::size_t most_kept = 4;

struct Entry {
  SurfaceParameters surface;
  /// A request's graph is used for that request alone, so that no answer depends on an earlier one.
  Shared<Drainage> own_graph{};
  std::optional<Sketch> sketch{};
};

thread_local std::uint64_t graphs_built = 0;

Entry& entry_for(const SurfaceParameters& surface) {
  thread_local std::list<Entry> entries;
  const auto found = std::ranges::find(entries, surface, &Entry::surface);
  if (found != entries.end()) {
    entries.splice(entries.begin(), entries, found);
    return entries.front();
  }
  // A map may be hundreds of megabytes, so only the latest is kept alive.
  if (surface.elevationMap) {
    entries.remove_if([&](const Entry& entry) {
      return entry.surface.elevationMap && entry.surface.elevationMap != surface.elevationMap;
    });
  }
  if (entries.size() == most_kept) entries.pop_back();
  return entries.emplace_front(surface);
}

}  // namespace

Result<const Sketch*> sketch_of(const SurfaceParameters& surface, const Shared<Drainage>& given) {
  Entry& entry = entry_for(surface);
  Sketch& sketch = entry.sketch ? *entry.sketch : entry.sketch.emplace(surface);
  if (!is_wet(surface)) return &sketch;
  if (given && given != sketch.drainage) {
    if (Result<void> fits = validate(*given, surface); !fits) return std::unexpected(fits.error());
  }
  if (!given && !entry.own_graph) {
    sketch.drainage = {};
    entry.own_graph = Shared(build_drainage(sketch));
    ++graphs_built;
  }
  sketch.drainage = given ? given : entry.own_graph;
  return &sketch;
}

void remember_drainage(const SurfaceParameters& surface, const Shared<Drainage>& drainage) {
  if (drainage) entry_for(surface).own_graph = drainage;
}

std::uint64_t graphs_built_here() { return graphs_built; }

}  // namespace offstage::universe
