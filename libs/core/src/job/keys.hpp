#pragma once

#include <map>
#include <string>
#include <string_view>

#include "offstage/detail/job_record.hpp"

namespace offstage::detail {

/// The unsettled job that holds each latest-wins key. An empty key is none. For the owning thread.
class Keys {
 public:
  Keys() = default;
  Keys(const Keys&) = delete;
  Keys& operator=(const Keys&) = delete;
  ~Keys();

  /// Cancels the key's job, if it has one.
  void cancel_holder(std::string_view key);
  /// Does that, and gives the key to `job`.
  void assign(std::string_view key, JobRecord& job);
  /// Frees the job's key, if it holds one.
  static void give_back(JobRecord& job);

 private:
  std::map<std::string, JobRecord*, std::less<>> holders_;
};

}  // namespace offstage::detail
