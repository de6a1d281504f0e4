#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace offstage {
namespace detail {

class TraceLog;
struct TraceAccess;

}  // namespace detail

/// Records each job's wait, run and delivery. Give it to any pools and services that share an
/// owning thread and a clock, and use it on that thread. A job is recorded when it is delivered.
class Trace {
 public:
  /// It keeps the latest `most_jobs`, at 64 bytes each.
  explicit Trace(std::size_t most_jobs = 1'000'000);

  /// In Chrome's Trace Event format, which Perfetto opens. It takes a while: not for a frame.
  std::string json() const;

 private:
  friend detail::TraceAccess;
  std::shared_ptr<detail::TraceLog> log_;
};

}  // namespace offstage
