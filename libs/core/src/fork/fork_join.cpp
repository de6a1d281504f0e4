#include "offstage/fork_join.hpp"

#include <exception>

#include "fork/board.hpp"
#include "offstage/detail/returns.hpp"
#include "offstage/log.hpp"
#include "offstage/task_group.hpp"

namespace offstage {
namespace {

/// For groups where there are no threads. It is never destroyed, since a static group may need it.
std::shared_ptr<detail::ForkBoard> board_with_no_helpers() {
  static const auto* const board = new auto(std::make_shared<detail::ForkBoard>(0));
  return *board;
}

}  // namespace

void detail::run_loop(ForkBoard* board, std::size_t count, std::size_t grain, LoopBody body) {
  if (count == 0) return;
  board != nullptr ? board->run_loop(count, grain, body) : body.call(body.closure, 0, count);
}

int detail::helper_count(const ForkBoard* board) {
  return board != nullptr ? board->helper_count() : 0;
}

int detail::helper_index(const ForkBoard* board) {
  return board != nullptr ? board->helper_index() : 0;
}

TaskGroup::TaskGroup(const ForkJoin& workers)
    : board_(workers.board_ != nullptr ? workers.board_->shared_from_this()
                                       : board_with_no_helpers()),
      fork_(board_->open_group()),
      exceptions_at_start_(std::uncaught_exceptions()) {}

TaskGroup::~TaskGroup() {
  const bool is_unwinding = std::uncaught_exceptions() > exceptions_at_start_;
  if (is_unwinding) cancel();
  try {
    wait();
  } catch (...) {
    log_warnings(LogLevel::warning,
                 "a TaskGroup that nobody waited for failed: " + detail::caught_error().message);
  }
  board_->close(fork_);
}

void* TaskGroup::allocate(std::size_t bytes) { return board_->allocate_item(bytes); }

void TaskGroup::add(detail::GroupItem& item) { board_->add_item(fork_, item); }

void TaskGroup::wait() {
  if (const std::exception_ptr error = board_->wait_for_group(fork_)) std::rethrow_exception(error);
}

void TaskGroup::cancel() { fork_.canceled.store(true); }

bool TaskGroup::canceled() const { return fork_.canceled.load(); }

}  // namespace offstage
