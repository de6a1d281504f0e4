#pragma once

#include <concepts>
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
concept HandlesLater = requires(S& service, R request, Reply<typename R::Response> reply) {
  service.handle(std::move(request), std::move(reply));
};

template <class S, class R>
concept HandlesBatch =
    requires(S& service, std::vector<Call<R>> calls) { service.handle(std::move(calls)); };

template <class S, class R>
concept HandlesByJob = requires(S& service, R request, ServiceContext& context) {
  { service.handle(std::move(request), context) } -> std::same_as<Job<typename R::Response>>;
};

template <class S, class R>
void flush_batch(void* service, Scratch& scratch) {
  auto calls = std::exchange(scratch.get<std::vector<Call<R>>>(), {});
  std::erase_if(calls, [](const Call<R>& call) { return call.reply.context().canceled(); });
  if (!calls.empty()) static_cast<S*>(service)->handle(std::move(calls));
}

template <class T>
void reply_with(Job<T> job, const std::shared_ptr<OpenCall>& call) {
  if (&inbox_of(*JobAccess::handle(job)) != &inbox_of(call->inbox())) {
    misuse("a handler's Job must belong to context.inbox(), or nothing would deliver it");
  }
  // `transform` passes on the job's progress, unless the service watches that itself.
  call->scope()
      .add(job.transform([](T response) { return response; }))
      .on_progress([open = call.get()](Progress now) { open->progress(now.done, now.total); })
      .then([reply = Reply<T>(call)](Result<T> result) mutable { reply.send(std::move(result)); });
}

template <class S, class R>
void start_handler(Run& run) {
  using Response = R::Response;
  auto& context = static_cast<ServiceContext&>(run.context);
  S& service = *static_cast<S*>(ServiceAccess::object(context));
  if constexpr (HandlesLater<S, R>) {
    // The request is moved out, since a reply that is sent at once takes its place.
    service.handle(R(request_of<R>(run)), Reply<Response>(ServiceAccess::defer(context)));
  } else if constexpr (HandlesBatch<S, R>) {
    const std::shared_ptr<OpenCall> call = ServiceAccess::defer(context);
    Scratch& gathered = call->gather(&flush_batch<S, R>);
    gathered.get<std::vector<Call<R>>>().push_back({request_of<R>(run), Reply<Response>(call)});
  } else if constexpr (HandlesByJob<S, R>) {
    Job<Response> job = service.handle(request_of<R>(run), context);
    reply_with(std::move(job), ServiceAccess::defer(context));
  } else {
    start_run<Response>(run, [&] { return service.handle(request_of<R>(run), context); });
  }
}

template <class S, class R>
inline constexpr TaskInfo handler_info = describe_named<RequestTask<R>>(&start_handler<S, R>);

template <class S, class... Arguments>
ServiceInfo describe_service(Arguments... arguments) {
  ServiceInfo info{[... kept = std::move(arguments)] { return std::make_shared<S>(kept...); }};
  if constexpr (requires(S& service, ServiceContext& context) { service.tick(context); }) {
    info.tick = [](void* object, ServiceContext& context) -> Milliseconds {
      return static_cast<S*>(object)->tick(context);
    };
  }
  return info;
}

}  // namespace offstage::detail
