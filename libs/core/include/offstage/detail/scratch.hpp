#pragma once

#include <vector>

#include "offstage/detail/type_id.hpp"

namespace offstage::detail {

/// One worker's objects, at most one of each type.
class Scratch {
 public:
  Scratch() = default;
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    for (; !entries_.empty(); entries_.pop_back()) entries_.back().destroy(entries_.back().object);
  }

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

 private:
  struct Entry {
    TypeId type;
    void* object;
    void (*destroy)(void*);
  };
  std::vector<Entry> entries_;
};

}  // namespace offstage::detail
