#include "offstage/promise.hpp"

#include <atomic>
#include <mutex>

#include "job/inbox_core.hpp"
#include "job/job_home.hpp"
#include "job/settle.hpp"

namespace offstage::detail {

struct PromiseState {
  std::mutex mutex;
  /// Null once it has been settled or cancelled.
  JobRecord* job = nullptr;
  std::atomic<bool> canceled = false;
  std::atomic<int> priority = 0;
};

namespace {

class PromiseHome final : public JobHome {
 public:
  PromiseHome(InboxCore& inbox, std::shared_ptr<PromiseState> state)
      : JobHome(inbox), state_(std::move(state)) {}

 private:
  bool withdraw(JobRecord& /*job*/) override {
    state_->canceled.store(true);
    const std::scoped_lock lock(state_->mutex);
    return std::exchange(state_->job, nullptr) != nullptr;
  }
  void reprioritize(JobRecord& job, int priority) override {
    job.priority.store(priority);
    state_->priority.store(priority);
  }
  void on_return(JobRecord& job) override {
    // Whoever posted the job may still be signalling the inbox.
    const std::scoped_lock lock(state_->mutex);
    inbox().promised.erase(&job);
  }

  std::shared_ptr<PromiseState> state_;
};

}  // namespace

PromiseBase::PromiseBase(const Inbox& inbox, const TaskInfo& result, JobHandle& job)
    : state_(std::make_shared<PromiseState>()) {
  job = (new PromiseHome(inbox_of(inbox), state_))->make_only_job(result);
  state_->job = job.get();
  inbox_of(inbox).promised.insert(job.get());
}

PromiseBase& PromiseBase::operator=(PromiseBase&& other) noexcept {
  PromiseBase taken(std::move(other));
  std::swap(state_, taken.state_);
  return *this;
}

PromiseBase::~PromiseBase() {
  if (!state_) return;
  fulfil([](JobRecord& job) {
    set_error(job, {ErrorCode::unavailable, "its promise was dropped unsettled"});
  });
}

bool PromiseBase::canceled() const { return state_->canceled.load(); }

int PromiseBase::priority() const { return state_->priority.load(); }

void PromiseBase::progress(std::uint64_t done, std::uint64_t total) {
  const std::scoped_lock lock(state_->mutex);
  if (state_->job != nullptr) report_progress(*state_->job, {done, total});
}

void PromiseBase::fulfil(const std::function<void(JobRecord&)>& fill) {
  const std::scoped_lock lock(state_->mutex);
  if (state_->job == nullptr) return;
  fill(*state_->job);
  JobRecord& job = *std::exchange(state_->job, nullptr);
  mark_finished(job);
  inbox_of(job).post(job);
}

void PromiseBase::fail(Error error) {
  fulfil([&](JobRecord& job) { set_error(job, std::move(error)); });
}

}  // namespace offstage::detail
