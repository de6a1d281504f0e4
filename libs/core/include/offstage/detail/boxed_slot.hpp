#pragma once

#include <new>

#include "offstage/detail/task_info.hpp"

namespace offstage::detail {

/// A Slot with heap room of its own, for a run that has no job record beside it.
class BoxedSlot {
 public:
  explicit BoxedSlot(const TaskInfo& task)
      : task_(task), room_(::operator new(task.slot_size + 1, alignment)) {}
  BoxedSlot(const BoxedSlot&) = delete;
  BoxedSlot& operator=(const BoxedSlot&) = delete;
  ~BoxedSlot() {
    slot().clear();
    ::operator delete(room_, alignment);
  }

  Slot slot() { return {task_, holds_, room_}; }

 private:
  static constexpr std::align_val_t alignment{slot_alignment};
  const TaskInfo& task_;
  Holds holds_ = Holds::nothing;
  void* room_;
};

}  // namespace offstage::detail
