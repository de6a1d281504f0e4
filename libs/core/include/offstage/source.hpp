#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "offstage/detail/relay.hpp"
#include "offstage/pool.hpp"

namespace offstage {

/// Something that can answer a request. It may also have any of
///
///     Job<Response> submit(const Request&, const JobOptions&);   // instead of the short form
///     bool supports(const Request&);     // false passes this one request on, and is no fallback
///     std::string unavailable_reason();
template <class S, class Request, class Response>
concept Source = requires(S& source) {
  { source.kind() } -> std::convertible_to<std::string_view>;
  { source.available() } -> std::convertible_to<bool>;
} && (requires(S& source, const Request& request) {
                   { source.submit(request) } -> std::same_as<Job<Response>>;
                 } || requires(S& source, const Request& request, const JobOptions& options) {
                   { source.submit(request, options) } -> std::same_as<Job<Response>>;
                 });

/// A task on a pool, which must outlive this, as a Source.
template <Task T>
class PoolSource {
 public:
  explicit PoolSource(Pool& pool) : pool_(&pool) {}

  std::string_view kind() const { return "pool"; }
  bool available() const { return pool_->available(); }
  Job<typename T::Response> submit(const T::Request& request, const JobOptions& options = {},
                                   const detail::AwaitGuard<typename T::Request>& /*guard*/ = {}) {
    return pool_->submit<T>(typename T::Request(request), options);
  }

 private:
  Pool* pool_;
};

/// Why requests went past one source of a chain.
struct Fallback {
  std::string kind;
  /// The latest.
  std::string reason;
  std::uint64_t requests = 0;

  bool operator==(const Fallback&) const = default;
};

namespace detail {

/// A Source with its types forgotten.
struct AnySource {
  std::function<std::string()> kind;
  /// Null if it is available.
  std::function<std::optional<std::string>()> why_unavailable;
  /// An empty handle if it does not support the request.
  std::function<JobHandle(const void* request, const JobOptions&)> submit;
};

struct ChainState;

/// A SourceChain, whatever its types. See there.
class ChainBase {
 public:
  explicit ChainBase(const Inbox& inbox);

  /// Of the first source that is available, or else "none".
  std::string kind() const;
  bool available() const;
  /// One for each source that has been passed over, in the chain's order.
  std::vector<Fallback> fallbacks() const;

 protected:
  void add(AnySource source);
  JobHandle submit(std::shared_ptr<const void> request, const JobOptions& options,
                   const TaskInfo& result, void (*pass_on)(JobRecord& parent, JobRecord& child));

 private:
  Inbox inbox_;
  std::shared_ptr<ChainState> state_;
};

}  // namespace detail

/// Tries its sources in the order in which they were added. A job that fails as `unavailable` moves
/// to the next under the same handle; any other outcome is final. It is itself a Source. It belongs
/// to the thread of its inbox, into which its sources must deliver too. Destroying it destroys the
/// sources, and leaves open jobs with the source that has them.
template <class Request, class Response>
class SourceChain : public detail::ChainBase {
 public:
  using ChainBase::ChainBase;

  template <Source<Request, Response> S>
  void add(S source) {
    add(std::make_shared<S>(std::move(source)));
  }

  /// For a source that you go on using, or that cannot move.
  template <Source<Request, Response> S>
  void add(const std::shared_ptr<S>& source) {
    ChainBase::add({[source] { return std::string(source->kind()); },
                    [source] { return why_unavailable(*source); },
                    [source](const void* request, const JobOptions& options) {
                      return submit_to(*source, *static_cast<const Request*>(request), options);
                    }});
  }

  /// The request is kept until the job settles. The options apply afresh to each source.
  Job<Response> submit(Request request, const JobOptions& options = {},
                       const detail::AwaitGuard<Request>& /*guard*/ = {}) {
    const auto pass_on = [](detail::JobRecord& parent, detail::JobRecord& child) {
      detail::settle_relay(parent, detail::take_result<Response>(child));
    };
    return detail::JobAccess::wrap<Response>(
        ChainBase::submit(std::make_shared<const Request>(std::move(request)), options,
                          detail::result_info<Response>, pass_on));
  }

 private:
  template <class S>
  static std::optional<std::string> why_unavailable(S& source) {
    if (source.available()) return std::nullopt;
    if constexpr (requires { source.unavailable_reason(); }) {
      return std::string(source.unavailable_reason());
    } else {
      return "it is not available";
    }
  }

  template <class S>
  static detail::JobHandle submit_to(S& source, const Request& request, const JobOptions& options) {
    if constexpr (requires { source.supports(request); }) {
      if (!source.supports(request)) return {};
    }
    Job<Response> job;
    if constexpr (requires { source.submit(request, options); }) {
      job = source.submit(request, options);
    } else {
      job = source.submit(request);
      job.reprioritize(options.priority);
    }
    return detail::release_handle(job);
  }
};

}  // namespace offstage
