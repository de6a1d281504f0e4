#pragma once

#include <algorithm>
#include <vector>

#include "offstage/detail/type_id.hpp"

namespace offstage::detail {

/// One worker's objects, at most one of each type.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { keep_only_those_of(nullptr); }

  template <class T>
  T& get() {
    for (const Entry& entry : entries_) {
      if (entry.type == type_id<T>()) return *static_cast<T*>(entry.object);
    }
    entries_.reserve(entries_.size() + 1);
    auto* made = new T();
    entries_.push_back({type_id<T>(), made, [](void* object) { delete static_cast<T*>(object); }});
    return *made;
  }

  /// True if it has an object that some other library made, whose code may be unloaded.
  bool has_guests_of(const void* library) const {
    return std::ranges::any_of(entries_,
                               [&](const Entry& entry) { return entry.type.library != library; });
  }

  /// Destroys the others, newest first.
  void keep_only_those_of(const void* library) {
    for (auto entry = entries_.end(); entry != entries_.begin();) {
      if ((--entry)->type.library == library) continue;
      entry->destroy(entry->object);
      entry = entries_.erase(entry);
    }
  }

 private:
  struct Entry {
    TypeId type;
    void* object;
    void (*destroy)(void*);
  };
  std::vector<Entry> entries_;
};

}  // namespace offstage::detail
