#pragma once

#include <utility>

#include "offstage/detail/job_record.hpp"

namespace offstage::detail {

[[noreturn]] void misuse(const char* what);

/// One reference to a job, whatever its type.
class JobHandle {
 public:
  JobHandle() = default;
  /// Adopts a reference.
  explicit JobHandle(JobRecord& record) : record_(&record) {}
  JobHandle(JobHandle&& other) noexcept : record_(std::exchange(other.record_, nullptr)) {}
  JobHandle& operator=(JobHandle other) noexcept {
    std::swap(record_, other.record_);
    return *this;
  }
  ~JobHandle() {
    if (record_ != nullptr) release(*record_);
  }

  /// Keeps the reference, for someone else to drop.
  void forget() noexcept { record_ = nullptr; }

  JobRecord* get() const noexcept { return record_; }
  JobRecord& operator*() const {
    if (record_ == nullptr) misuse("this Job is empty");
    return *record_;
  }
  JobRecord* operator->() const { return &**this; }

 private:
  JobRecord* record_ = nullptr;
};

/// A further reference. For the owning thread.
JobHandle share(JobRecord& job);

}  // namespace offstage::detail
