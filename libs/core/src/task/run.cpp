#include <exception>

#include "offstage/task.hpp"

namespace offstage::detail {
namespace {

class LoneContext final : public Context {
 public:
  explicit LoneContext(Scratch& scratch) : Context(scratch) {}
  bool canceled() override { return false; }
  void progress(std::uint64_t /*done*/, std::uint64_t /*total*/) override {}
};

}  // namespace

Error caught_error() {
  try {
    throw;
  } catch (const std::exception& exception) {
    return {ErrorCode::task_failed, exception.what()};
  } catch (...) {
    return {ErrorCode::task_failed, "the task threw something other than a std::exception"};
  }
}

bool Run::advance(Waker* waker) {
  try {
    if (!steps) {
      slot.task.start(*this);
    } else if (context.canceled()) {
      end<void>(failure(ErrorCode::canceled, "canceled"));
    }
    if (steps && steps.advance(waker)) slot.task.finish_steps(*this);
  } catch (...) {
    end<void>(Unexpected(caught_error()));
  }
  return !steps;
}

std::optional<Error> run_to_end(Slot request) {
  Scratch scratch;
  LoneContext context(scratch);
  Run run(request, context);
  while (!run.advance()) {
  }
  return std::move(run.error);
}

}  // namespace offstage::detail
