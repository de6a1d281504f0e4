#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "offstage/registry.hpp"

namespace offstage::detail {

/// Remembers the schema fingerprints of tasks. For one thread at a time.
class Schemas {
 public:
  const std::string& of(const TaskInfo& task);

 private:
  std::unordered_map<const TaskInfo*, std::string> known_;
};

/// One worker's check that a request is for a task that it serves. For one thread at a time.
class Catalog {
 public:
  explicit Catalog(Registry registry) : registry_(std::move(registry)) {}

  /// Fails as `unknown_task` or `version_mismatch`. An empty `schema` is not compared.
  Result<const TaskInfo*> match(std::string_view name, std::int64_t version,
                                std::string_view schema);

  /// The same check, for a job that was not encoded. A lambda always passes.
  Result<void> check(const TaskInfo& task) {
    return &task == last_checked_ ? Result<void>() : check_anew(task);
  }

  /// Sorted.
  std::vector<std::string> names() const;

 private:
  Result<void> check_anew(const TaskInfo& task);

  Registry registry_;
  Schemas schemas_;
  const TaskInfo* last_checked_ = nullptr;
};

/// A codec's error, with the task's name added.
Error in_payload_of(std::string_view task, const Error& error);

// Lines for the log.
std::string describe_ready(int worker, const std::vector<std::string>& tasks);
std::string describe_failure(std::string_view task, const Error& error);

}  // namespace offstage::detail
