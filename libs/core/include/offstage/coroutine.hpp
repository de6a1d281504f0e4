#pragma once

// `co_await job` gives the job's Result, on the owning thread, during `pump`. It works in any
// coroutine, and a function that returns a Job can be one:
//
//     Job<Mesh> load(Pool& pool, Path path) {
//       auto file = co_await pool.submit<Read>(path);
//       if (!file) co_return offstage::Unexpected(file.error());
//       co_return co_await pool.submit<Parse>(std::move(*file));
//     }
//
// Such a function runs at once, up to its first wait. One of its arguments, or its `*this`, must be
// an Inbox or have an `inbox()`, as a Pool and a Service do. Cancelling its Job cancels what it
// awaits and destroys its locals, and an exception fails it. A blocking `get` resumes it too.
//
// C++ lets no coroutine have both `co_return;` and `co_return value;`. So one of a `Job<void>`
// fails by awaiting the failure, which ends it there: `co_return co_await
// offstage::failure("why");`.

#include <coroutine>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include "offstage/detail/relay.hpp"
#include "offstage/detail/returns.hpp"
#include "offstage/job.hpp"

namespace offstage {
namespace detail {

template <class T>
concept NamesInbox = std::is_same_v<std::remove_cvref_t<T>, Inbox> || requires(T& holder) {
  { holder.inbox() } -> std::convertible_to<const Inbox&>;
};

template <class First, class... Rest>
InboxCore& first_inbox(First& first, Rest&... rest) {
  if constexpr (!NamesInbox<First>) {
    return first_inbox(rest...);
  } else if constexpr (std::is_same_v<std::remove_cv_t<First>, Inbox>) {
    return inbox_of(first);
  } else {
    return inbox_of(first.inbox());
  }
}

/// Owns the frame of a coroutine that returns a Job, until that runs to its end.
class Resumer final : public Relay {
 public:
  explicit Resumer(std::coroutine_handle<> frame) : frame_(frame) {}
  ~Resumer() override {
    if (frame_) frame_.destroy();
  }
  void let_go() { frame_ = {}; }
  void on_child(JobRecord& /*parent*/, JobRecord& /*child*/, std::size_t /*index*/) override {
    frame_.resume();
  }

 private:
  std::coroutine_handle<> frame_;
};

void drop_callbacks(JobRecord& job);
void* allocate_frame(InboxCore& inbox, std::size_t bytes);
void free_frame(void* frame, std::size_t bytes) noexcept;
void await_part(JobRecord& coroutine, JobRecord& part);
void fail_coroutine(JobRecord& coroutine, Error error);

template <class T>
struct Awaited {
  JobHandle job;

  bool await_ready() const { return job->settled() && !job->silenced && (claim(*job), true); }
  Result<T> await_resume() { return take_result<T>(*job); }
};

/// In a coroutine of someone else's, which stays theirs to destroy.
template <class T>
struct AwaitedElsewhere : Awaited<T> {
  explicit AwaitedElsewhere(JobHandle handle) : Awaited<T>{std::move(handle)} {}
  AwaitedElsewhere(AwaitedElsewhere&&) noexcept = default;
  ~AwaitedElsewhere() {
    if (this->job.get() != nullptr) drop_callbacks(*this->job);
  }

  void await_suspend(std::coroutine_handle<> waiting) {
    claim(*this->job);
    this->job->callback.consume = [](JobRecord& record, bool call) {
      if (call) std::launder(reinterpret_cast<decltype(waiting)*>(&record.callback.room))->resume();
    };
    ::new (this->job->callback.room.data()) std::coroutine_handle<>(waiting);
    callback_was_set(*this->job);
  }
};

template <class T>
class JobCoroutine : public Returns<T> {
 public:
  template <class... Arguments>
  explicit JobCoroutine(Arguments&... arguments) : inbox_(&first_inbox(arguments...)) {}

  /// The frame lies in the inbox's memory, so a copy of the Inbox in it does not hold that open.
  /// Unless this is inlined, g++ warns that a template does not match `operator delete`.
  template <class... Arguments>
#ifdef __GNUC__
  [[gnu::always_inline]]
#endif
  static void* operator new(std::size_t bytes, Arguments&&... arguments) {
    static_assert((NamesInbox<Arguments> || ...),
                  "a coroutine that returns a Job needs a Pool, Service or Inbox as an argument");
    return allocate_frame(first_inbox(arguments...), bytes);
  }
  static void operator delete(void* frame, std::size_t bytes) noexcept { free_frame(frame, bytes); }

  Job<T> get_return_object() {
    const auto frame = std::coroutine_handle<JobCoroutine>::from_promise(*this);
    auto resumer = std::make_unique<Resumer>(frame);
    resumer_ = resumer.get();
    JobHandle job = make_relay_job(*inbox_, result_info<T>, std::move(resumer));
    job_ = job.get();
    return JobAccess::wrap<T>(std::move(job));
  }

  std::suspend_never initial_suspend() const noexcept { return {}; }
  void unhandled_exception() { this->result.emplace(Unexpected(caught_error())); }

  /// The frame frees itself, since g++ 15.2 breaks on one that is destroyed before its first
  /// return.
  std::suspend_never final_suspend() noexcept {
    resumer_->let_go();
    settle_relay(*job_, std::move(*this->result));
    return {};
  }

  template <class U>
  auto await_transform(Job<U>& job) {
    struct AsChild : Awaited<U> {
      JobRecord* parent;
      void await_suspend(std::coroutine_handle<> /*frame*/) const {
        await_part(*parent, *this->job);
      }
    };
    return AsChild{{share(*JobAccess::handle(job))}, job_};
  }
  template <class U>
  auto await_transform(Job<U>&& job) {
    return await_transform(job);
  }

  /// A failure ends the coroutine there, and a success does nothing.
  auto await_transform(Result<void> outcome) {
    struct Outcome {
      Result<void> outcome;
      JobRecord* job;
      bool await_ready() const { return outcome.has_value(); }
      void await_suspend(std::coroutine_handle<> /*frame*/) {
        fail_coroutine(*job, std::move(outcome.error()));
      }
      void await_resume() const {}
    };
    return Outcome{std::move(outcome), job_};
  }

 private:
  InboxCore* inbox_;
  Resumer* resumer_ = nullptr;
  JobRecord* job_ = nullptr;
};

}  // namespace detail

template <class T>
auto operator co_await(Job<T>& job) {
  return detail::AwaitedElsewhere<T>(detail::share(*detail::JobAccess::handle(job)));
}

template <class T>
auto operator co_await(Job<T>&& job) {
  return operator co_await(job);
}

}  // namespace offstage

template <class T, class... Arguments>
struct std::coroutine_traits<offstage::Job<T>, Arguments...> {
  using promise_type = offstage::detail::JobCoroutine<T>;
};
