#pragma once

// Where a device's errors and its loss go. Any thread may use these.

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "offstage/log.hpp"
#include "offstage/promise.hpp"

namespace offstage::gpu::detail {

/// What WebGPU's callbacks get as their data, since they may outlive the device. No two of
/// WebGPU's devices have the same one.
using DeviceId = std::uintptr_t;

class Reports {
 public:
  /// `loss` settles if the device is lost.
  static std::shared_ptr<Reports> open(Log log, const Inbox& inbox, Job<void>& loss);
  /// Null once it has been closed.
  static std::shared_ptr<Reports> find(void* userdata);
  void close() const;
  /// Before any other use: it gets the calls of a device that was opened with that id.
  void take_over(DeviceId id);

  Reports(DeviceId id, Log log, Promise<void> loss)
      : id_(id), log_(std::move(log)), loss_(std::move(loss)) {}

  DeviceId id() const { return id_; }
  void* userdata() const;

  /// To this thread's innermost sink, or else to the log, unless it repeats the last one there.
  void error(std::string message);
  void warn(std::string_view line) const;
  std::uint64_t unchecked() const { return unchecked_.load(); }
  void forget_last_error();

  /// For a failure of the device itself.
  void lose(std::string reason);
  /// For a loss that the program has decided on.
  void give_up(std::string reason);
  bool is_lost() const { return is_lost_.load(); }
  bool has_failed() const { return has_failed_.load(); }
  std::string reason() const;
  std::unexpected<Error> lost_failure() const;

 private:
  DeviceId id_;
  Log log_;
  std::atomic<std::uint64_t> unchecked_ = 0;
  std::atomic<bool> is_lost_ = false;
  std::atomic<bool> has_failed_ = false;
  mutable std::mutex mutex_;
  std::string last_error_;
  std::string reason_;
  Promise<void> loss_;
};

/// Takes the errors that this thread causes on one device. Natively it stands in for error scopes,
/// which belong to the device and so would mix up a builder's errors with a frame's.
class ErrorSink {
 public:
  explicit ErrorSink(const Reports& reports);
  ErrorSink(const ErrorSink&) = delete;
  ErrorSink& operator=(const ErrorSink&) = delete;
  ~ErrorSink();

  /// The rest are its echoes.
  const std::optional<std::string>& first() const { return first_; }

 private:
  friend Reports;
  DeviceId device_;
  ErrorSink* outer_;
  std::optional<std::string> first_;
};

}  // namespace offstage::gpu::detail
