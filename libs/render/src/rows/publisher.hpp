#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "rows/row_set.hpp"
#include "rows/row_store.hpp"

namespace offstage::render::detail {

/// A client's own copy of an array, which the worker never touches.
struct OwnRows {
  Descriptor descriptor{};
  std::vector<std::byte> bytes{};
  RowSet written{};
  /// Those in the slot that was last posted.
  RowSet posted{};
  /// The rows of each live object, by its id.
  std::unordered_map<std::uint32_t, std::uint32_t> objects{};
  int unanswered_deletes = 0;
  /// It is left out of this publication, and keeps its marks.
  bool is_withheld = false;
};

/// The client's end of the mailbox. It may hear of replies out of order, since a blocking `get`
/// takes one ahead of those that await a pump.
class Publisher {
 public:
  explicit Publisher(std::span<std::byte> mailbox) : mailbox_(Mailbox::client_end(mailbox)) {}

  /// The copy of an array that the worker has described, made or grown to match.
  std::shared_ptr<OwnRows> track(const Descriptor& descriptor);
  /// Null if there is none.
  std::shared_ptr<OwnRows> find(std::string_view name) const;
  void forget(const Descriptor& descriptor);

  void publish();

 private:
  /// Adds the written rows to the posted ones, and copies those.
  void fill_slot();

  Mailbox mailbox_;
  std::map<std::string, std::shared_ptr<OwnRows>, std::less<>> arrays_;
};

}  // namespace offstage::render::detail
