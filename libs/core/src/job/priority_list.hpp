#pragma once

#include <functional>
#include <map>
#include <vector>

#include "job/item_list.hpp"

namespace offstage::detail {

/// Items by priority, then by age. Taking one out takes constant time, wherever it stands.
/// Putting one in takes the logarithm of the number of different priorities. Once warm it never
/// allocates.
class PriorityList {
 public:
  /// The items of that priority, to add one to.
  ItemList& at(int priority);

  /// Null if there is none.
  QueueItem* first();
  /// Of the item that `first` has just given.
  int first_priority() const { return levels_.begin()->first; }

  void remove(QueueItem& item) {
    if (ItemList* emptied = ItemList::unlink(item)) retire(*static_cast<Level*>(emptied));
  }
  /// Moves all to the back of `list`, in order.
  void move_to(ItemList& list);

 private:
  struct Level;
  using Levels = std::map<int, Level, std::greater<>>;
  struct Level : ItemList {
    Levels::iterator position;
  };

  void retire(Level& level) { spare_levels_.push_back(levels_.extract(level.position)); }

  Levels levels_;
  std::vector<Levels::node_type> spare_levels_;
};

}  // namespace offstage::detail
