#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "offstage/detail/wire/codec.hpp"
#include "offstage/message.hpp"
#include "offstage/result.hpp"

namespace offstage::detail {

/// The owner's record of what one worker's SharedCache holds. It keeps no value alive. Start a new
/// one when the worker is replaced. One thread at a time may use it.
///
/// The values of the latest request that needed more than the whole budget are set apart: they do
/// not count against it. Otherwise any other request would push them out, to be sent again.
class SharedLedger {
 public:
  explicit SharedLedger(std::size_t budget_bytes) : budget_(budget_bytes) {}

  /// Appends the `forget` and `share` messages that must precede a request with these references.
  /// Post them all, even if the request is then dropped. What the request needs stays, even past
  /// the budget. Each call also looks over a few entries for values that have died here, so call it
  /// for requests with no references too. A failure appends nothing and changes nothing.
  Result<void> provide(std::span<const SharedReference> references, std::vector<Message>& out);
  /// Appends a `forget` for each value that another library made, since that may be unloaded.
  void forget_guests(std::vector<Message>& out);

 private:
  struct Entry {
    std::weak_ptr<const void> value{};
    std::size_t bytes = 0;
    /// Another library made it, or one of its parts.
    bool is_guest = false;
    /// The values that this one refers to. The worker must hold them as long as it holds this.
    std::vector<std::uint64_t> parts{};
    /// How often other entries list this one as a part.
    std::size_t holders = 0;
    /// The last call that needed it.
    std::uint64_t needed_by = 0;
    /// The last call that set it apart.
    std::uint64_t set_apart_by = 0;
    std::list<std::uint64_t>::iterator place{};
  };
  using Entries = std::map<std::uint64_t, Entry>;
  struct Plan;

  Result<void> plan_for(const SharedReference& reference, Plan& plan, std::size_t depth);
  Result<void> plan_held(std::uint64_t id, Plan& plan, std::size_t depth);
  void record(const Plan& plan);
  void set_apart_if_oversized(const Plan& plan);
  bool is_apart(const Entry& entry) const { return entry.set_apart_by == oversized_call_; }
  void forget_dead(std::size_t looks, std::vector<Message>& out);
  Entries::iterator forget(Entries::iterator entry, std::vector<Message>& out);

  std::size_t budget_;
  std::size_t held_bytes_ = 0;
  std::uint64_t call_ = 0;
  std::uint64_t oversized_call_ = std::numeric_limits<std::uint64_t>::max();
  std::size_t bytes_apart_ = 0;
  Entries entries_;
  /// Least recently needed first. A value always comes before its parts.
  std::list<std::uint64_t> by_age_;
  /// The search for dead values goes on below this id.
  std::uint64_t searched_to_ = 0;
};

}  // namespace offstage::detail
