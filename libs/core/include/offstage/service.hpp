#pragma once

#include <concepts>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "offstage/detail/describe_service.hpp"
#include "offstage/pool.hpp"
#include "offstage/registry.hpp"
#include "offstage/service_context.hpp"

namespace offstage {

/// Lists a service's requests: `using Requests = offstage::Requests<Add, Reset>;`. Each is an
/// aggregate with a static `name` and `version` and a type `Response`. For each, the service has
///
///     Response handle(Add request, ServiceContext& context);   // or a Result, Steps or a Job
///     void handle(Add request, Reply<Response> reply);         // to answer later
///     void handle(std::vector<Call<Add>> calls);               // all that wait in a row
///
/// It may also have `Milliseconds tick(ServiceContext&)`, which is called once it is built, and
/// again after the time that it returns.
template <class... Types>
struct Requests {
  template <class R>
  static constexpr bool has = (std::same_as<R, Types> || ...);
};

/// A service that JavaScript is to use lists its events too, so that their types can be generated:
/// `using Events = offstage::Events<Changed>;`.
template <class... Types>
struct Events {};

namespace detail {

template <class... Types>
std::vector<const TaskInfo*> list_events(Events<Types...> /*events*/) {
  return {&event_info<Types>...};
}

template <class S, class... Types>
Registry service_registry(ServiceInfo info, Requests<Types...> /*requests*/) {
  static_assert(names_differ<Types...>(), "two requests of this service have one name");
  if constexpr (requires { typename S::Events; }) info.events = list_events(typename S::Events{});
  Registry made;
  (RegistryAccess::add(made, handler_info<S, Types>), ...);
  RegistryAccess::service(made) = std::make_shared<const ServiceInfo>(std::move(info));
  return made;
}

}  // namespace detail

/// What a worker needs to serve `S`, for `threads`, `inlined` or `serve`. The worker builds its `S`
/// from copies of `arguments`, on its own thread.
template <class S, class... Arguments>
Registry service(Arguments... arguments) {
  return detail::service_registry<S>(detail::describe_service<S>(std::move(arguments)...),
                                     typename S::Requests{});
}

/// These mean what they do in PoolOptions.
struct ServiceOptions {
  const Inbox* inbox = nullptr;
  std::function<void()> wake{};
  Clock clock = steady_milliseconds;
  Log log = log_warnings;
  Trace* trace = nullptr;
  std::size_t shared_cache_bytes = PoolOptions{.workers = 1}.shared_cache_bytes;
  Milliseconds start_limit = PoolOptions{.workers = 1}.start_limit;
};

/// These mean what they do in JobOptions.
struct RequestOptions {
  Milliseconds deadline = forever;
  std::string_view key{};
};

namespace detail {

/// A Service, whatever its type. See there.
class ServiceClient {
 public:
  ServiceClient(const Workers& worker, ServiceOptions options);

  /// Advises the service to wrap up the requests submitted so far, and no later one. They still
  /// get their replies.
  void interrupt();

  /// False once the worker has died, failed to start or been terminated. It is not replaced, since
  /// its state is lost: open requests fail as `worker_died`, and later ones as `unavailable`.
  bool available() const;

  const Inbox& inbox() const { return pool_.inbox(); }
  std::size_t pump(Milliseconds budget = forever, Delivery order = Delivery::oldest_first) {
    return pool_.pump(budget, order);
  }
  void drain() { pool_.drain(); }
  Stats stats() const { return pool_.stats(); }
  void terminate() { pool_.terminate(); }

 protected:
  Draft draft(const TaskInfo& request);
  JobHandle enqueue(Draft draft, const RequestOptions& options);
  void subscribe(const TaskInfo& event, std::function<void(void* event)> callback);

 private:
  Pool pool_;
};

}  // namespace detail

/// The client of one stateful worker, which handles requests in the order of their submission.
///
///     Service<Counter> counter{threads(service<Counter>())};
///     counter.submit<Add>({.amount = 2}).then(...);
///
/// It follows Pool's rules, and belongs to the thread that made it.
template <class S>
class Service : public detail::ServiceClient {
 public:
  explicit Service(const Workers& worker, ServiceOptions options = {})
      : ServiceClient(worker, std::move(options)) {}

  template <class R>
  Job<typename R::Response> submit(R request, const RequestOptions& options = {},
                                   const detail::AwaitGuard<R>& /*guard*/ = {}) {
    static_assert(S::Requests::template has<R>, "this is not one of the service's Requests");
    return detail::JobAccess::wrap<typename R::Response>(
        enqueue(detail::with_request(draft(detail::request_info<R>), std::move(request)), options));
  }

  /// `callback` gets each event of this type during `pump`, in place of any earlier callback.
  /// Events that nobody listens for are dropped.
  template <class E>
  void on(std::function<void(E)> callback) {
    subscribe(detail::event_info<E>, [callback = std::move(callback)](void* event) {
      if (callback) callback(std::move(*static_cast<E*>(event)));
    });
  }
};

}  // namespace offstage
