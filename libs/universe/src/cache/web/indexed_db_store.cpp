// The other half is js/tile_store.js, whose methods fail only by rejecting.

#include <emscripten/val.h>

#include <span>
#include <utility>

#include "offstage/detail/web/view.hpp"
#include "offstage/universe/tile_store.hpp"
#include "offstage/web.hpp"

extern "C" emscripten::EM_VAL offstage_tile_store(const char* name, double entries, double bytes);

namespace offstage::universe {
namespace {

using emscripten::val;

using offstage::detail::view_of;

/// Storing a view would store all of our memory.
val copy_of(std::span<const std::uint8_t> bytes) {
  return view_of(std::as_bytes(bytes)).call<val>("slice");
}

val list_of(const std::vector<RowIndex>& indices) {
  val list = val::array();
  for (const RowIndex& index : indices) list.call<void>("push", copy_of(index));
  return list;
}

Steps<StoreSize> size_from(val promise) {
  const Result<val> totals = co_await settled(std::move(promise));
  co_return totals.transform([](const val& size) {
    return StoreSize{static_cast<std::uint64_t>(size["entries"].as<double>()),
                     static_cast<std::uint64_t>(size["bytes"].as<double>())};
  });
}

class IndexedDbStore final : public TileStore {
 public:
  IndexedDbStore(const std::string& name, StoreSize limit)
      : store_(val::take_ownership(offstage_tile_store(
            name.c_str(), static_cast<double>(limit.entries), static_cast<double>(limit.bytes)))) {}

  Steps<StoreSize> size() override { return size_from(store_.call<val>("size")); }

  Steps<std::optional<RowBytes>> read(RowIndex index) override {
    const Result<val> found = co_await settled(store_.call<val>("read", copy_of(index)));
    if (!found) co_return std::unexpected(found.error());
    std::optional<RowBytes> row;
    if (!found->isUndefined()) {
      row.emplace((*found)["length"].as<std::size_t>());
      view_of(std::as_bytes(std::span(*row))).call<void>("set", *found);
    }
    co_return row;
  }

  Steps<StoreSize> commit(StoreChanges changes) override {
    val written = val::array();
    for (const auto& [index, bytes] : changes.written) {
      val row = val::array();
      row.call<void>("push", copy_of(index), copy_of(bytes));
      written.call<void>("push", row);
    }
    return size_from(store_.call<val>("commit", changes.clear, list_of(changes.erased),
                                      list_of(changes.used), written));
  }

 private:
  val store_;
};

}  // namespace

Registry indexed_db_tile_store(const std::string& name, StoreSize limit) {
  return tile_store([name, limit] { return std::make_unique<IndexedDbStore>(name, limit); });
}

}  // namespace offstage::universe
