#pragma once

#include <memory>
#include <utility>

#include "offstage/clock.hpp"
#include "offstage/context.hpp"
#include "offstage/detail/describe_task.hpp"
#include "offstage/detail/draft.hpp"
#include "offstage/inbox.hpp"
#include "offstage/scope.hpp"

namespace offstage {
namespace detail {

class OpenCall;
struct ServiceAccess;

/// An event is carried like a task's request.
template <class E>
struct EventTask {
  static constexpr std::string_view name = E::name;
  static constexpr int version = E::version;
  using Request = E;
  using Response = E;
};

template <class E>
inline constexpr TaskInfo event_info = describe_named<EventTask<E>>(nullptr);

}  // namespace detail

/// A service's view of one request, or of none in `tick`. Use it on the service's thread. The one
/// that `tick` gets lives as long as the service.
class ServiceContext : public Context {
 public:
  /// True once the client has interrupted this request: wrap up, and still reply.
  virtual bool interrupted() = 0;

  /// Sends the client an event: an aggregate with a static `name` and `version`. Events, progress
  /// and replies arrive in the order in which they were sent.
  template <class E>
  void emit(E event) {
    send_event(
        detail::with_request(detail::foreign_draft(detail::event_info<E>), std::move(event)));
  }

  /// Brings the next `tick` forward, to `delay` from now at the latest.
  virtual void tick_in(Milliseconds delay) = 0;

  /// For the service's own jobs, pools and promises. The worker wakes for it and pumps it, between
  /// requests and steps, and calls `tick` after it has delivered any.
  virtual const Inbox& inbox() = 0;

 protected:
  using Context::Context;
  ~ServiceContext() = default;

 private:
  friend detail::ServiceAccess;
  virtual void send_event(detail::Draft event) = 0;
  virtual void* service_object() = 0;
  /// Keeps the request open after its handler has returned.
  virtual std::shared_ptr<detail::OpenCall> defer() = 0;
};

namespace detail {

/// A request whose reply has been deferred.
class OpenCall : public ServiceContext {
 public:
  /// Where to put the reply. Null once there is one, or the request has been cancelled.
  virtual Run* awaiting_reply() = 0;
  virtual void replied() = 0;
  /// It is cleared when the request is answered or cancelled.
  virtual Scope& scope() = 0;

  using Flush = void (*)(void* service, Scratch& scratch);
  /// Has `flush` called once, before a request of another kind, or when none is waiting. Returns
  /// what that will be given.
  virtual Scratch& gather(Flush flush) = 0;

 protected:
  using ServiceContext::ServiceContext;
  ~OpenCall() = default;
};

struct ServiceAccess {
  static void* object(ServiceContext& context) { return context.service_object(); }
  static std::shared_ptr<OpenCall> defer(ServiceContext& context) { return context.defer(); }
};

}  // namespace detail

/// The right to answer a request later, from another handler or from `tick`. Dropping it unsent
/// fails the request. Use it on the service's thread, and keep it no longer than the service.
template <class T>
class Reply {
 public:
  /// For the library: a handler is given its Reply.
  explicit Reply(std::shared_ptr<detail::OpenCall> call) : call_(std::move(call)) {}
  Reply(Reply&&) noexcept = default;
  Reply& operator=(Reply other) noexcept {
    std::swap(call_, other.call_);
    return *this;
  }
  ~Reply() {
    if (call_ && call_->awaiting_reply()) send(failure("the service dropped its reply unsent"));
  }

  /// Does nothing the second time, or if the request has been cancelled.
  void send(Result<T> result) {
    if (detail::Run* run = call_->awaiting_reply()) {
      run->end(std::move(result));
      call_->replied();
    }
  }

  ServiceContext& context() const { return *call_; }

 private:
  std::shared_ptr<detail::OpenCall> call_;
};

/// One request of a batch, for a handler that takes a `std::vector` of them.
template <class R>
struct Call {
  R request;
  Reply<typename R::Response> reply;
};

}  // namespace offstage
