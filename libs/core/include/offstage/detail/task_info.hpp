#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "offstage/context.hpp"
#include "offstage/detail/step_frame.hpp"
#include "offstage/detail/type.hpp"
#include "offstage/result.hpp"

namespace offstage::detail {

class Run;

/// Room for a request or response is aligned to this, the size of a cache line.
inline constexpr std::size_t slot_alignment = 64;

/// A task's request or its response, with the type forgotten.
struct ValueInfo {
  void (*destroy)(void* value) = nullptr;
  /// These two are null for a value that cannot be encoded, such as a lambda.
  void (*construct)(void* room) = nullptr;
  const Type& (*type)() = nullptr;

  bool is_same_type(const ValueInfo& other) const {
    return type == other.type ||
           (type != nullptr && other.type != nullptr && type().id == other.type().id);
  }
};

/// A task with its types forgotten. There is one constant of it for each task.
struct TaskInfo {
  std::string_view name{};
  int version = 0;
  /// Bytes enough for the request or the response.
  std::size_t slot_size = 0;
  ValueInfo request{};
  ValueInfo response{};
  /// Builds the task's `example()`, or else a value-initialised request.
  void (*construct_example)(void* room) = nullptr;
  /// Calls the task, which ends the run unless it is made of steps. Throws what the task throws.
  void (*start)(Run& run) = nullptr;
  /// Ends the run with what its last step returned.
  void (*finish_steps)(Run& run) = nullptr;
  /// Given only where it cannot be derived, since the types are opaque.
  std::string_view schema{};
  bool has_steps = false;
  /// Its job has no handle and never reaches an inbox: see `Pool::post`.
  bool is_posted = false;
};

enum class Holds : std::uint8_t { nothing, request, response };

/// A view of the room that holds a job's request, and later its response in the same place.
struct Slot {
  const TaskInfo& task;
  Holds& holds;
  void* room;

  void clear() const {
    const Holds held = std::exchange(holds, Holds::nothing);
    if (held == Holds::nothing) return;
    const auto destroy = (held == Holds::request ? task.request : task.response).destroy;
    if (destroy != nullptr) destroy(room);
  }

  /// Value-initialises the request or the response, of a task that can be encoded.
  void construct(Holds which) const {
    (which == Holds::request ? task.request : task.response).construct(room);
    holds = which;
  }

  /// Moves a value in, as the response.
  template <class T>
  void fill(Result<T>&& result) const {
    clear();
    if constexpr (!std::is_void_v<T>) std::construct_at(static_cast<T*>(room), std::move(*result));
    holds = Holds::response;
  }
};

/// One execution of a task, from the request in `slot` to a response there, or to `error`.
class Run {
 public:
  Run(Slot request, Context& task_context) : slot(request), context(task_context) {}

  /// Runs a plain task whole, or one step. True when the run has ended. It catches what the task
  /// throws, and ends a task of steps that has been cancelled. It is not noexcept, so that a
  /// JavaScript exception passes through it with its message.
  bool advance(Waker* waker = nullptr);

  template <class T>
  void end(Result<T>&& result) {
    steps = {};  // Its locals may refer to the request.
    if (result) {
      slot.fill(std::move(result));
    } else {
      error = std::move(result.error());
    }
  }

  Slot slot;
  Context& context;
  StepOwner steps;
  std::optional<Error> error;
};

}  // namespace offstage::detail
