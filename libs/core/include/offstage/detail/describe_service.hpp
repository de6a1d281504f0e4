#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "offstage/detail/describe_task.hpp"
#include "offstage/service_context.hpp"

namespace offstage::detail {

/// A service with its type forgotten. Its handlers are the tasks of the Registry that holds this.
struct ServiceInfo {
  /// Called on the service's thread. It may throw.
  std::function<std::shared_ptr<void>()> construct;
  /// Null if the service has no `tick`.
  Milliseconds (*tick)(void* object, ServiceContext& context) = nullptr;
  /// Those that it lists.
  std::vector<const TaskInfo*> events{};
};

/// To a client, which never runs it, a service's request is a task.
template <class R>
struct RequestTask {
  static constexpr std::string_view name = R::name;
  static constexpr int version = R::version;
  using Request = R;
  using Response = R::Response;
};

template <class R>
inline constexpr TaskInfo request_info = describe_named<RequestTask<R>>(nullptr);

template <class S, class R>
void start_handler(Run& run) {
  using Response = R::Response;
  auto& context = static_cast<ServiceContext&>(run.context);
  S& service = *static_cast<S*>(ServiceAccess::object(context));
  if constexpr (requires(Reply<Response> reply) {
                  service.handle(request_of<R>(run), std::move(reply));
                }) {
    // Moved out, since a reply that is sent at once takes its place.
    R request = request_of<R>(run);
    service.handle(std::move(request), Reply<Response>(ServiceAccess::defer(context)));
  } else {
    start_run<Response>(run, [&] { return service.handle(request_of<R>(run), context); });
  }
}

template <class S, class R>
inline constexpr TaskInfo handler_info = describe_named<RequestTask<R>>(&start_handler<S, R>);

template <class S, class... Arguments>
ServiceInfo describe_service(Arguments... arguments) {
  ServiceInfo info{[arguments...] { return std::make_shared<S>(arguments...); }};
  if constexpr (requires(S& service, ServiceContext& context) { service.tick(context); }) {
    info.tick = [](void* object, ServiceContext& context) -> Milliseconds {
      return static_cast<S*>(object)->tick(context);
    };
  }
  return info;
}

}  // namespace offstage::detail
