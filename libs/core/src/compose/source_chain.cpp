#include <algorithm>
#include <deque>

#include "job/keys.hpp"
#include "job/settle.hpp"
#include "offstage/source.hpp"

namespace offstage::detail {

struct ChainState {
  struct Link {
    AnySource source;
    Fallback fallback;

    /// Returns the note for an error's message.
    std::string fall_past(std::string reason) {
      fallback = {source.kind(), std::move(reason), fallback.requests + 1};
      return fallback.kind + ": " + fallback.reason;
    }
  };

  /// A source may add another while it is being called.
  std::deque<Link> links;
  Keys keys;
};

namespace {

using PassOn = void (*)(JobRecord& parent, JobRecord& child);

/// One request's way down a chain.
class Descent final : public Relay {
 public:
  Descent(const std::shared_ptr<ChainState>& chain, std::shared_ptr<const void> request,
          const JobOptions& options, PassOn pass_on)
      : chain_(chain), request_(std::move(request)), options_(options), pass_on_(pass_on) {}

  /// `priority` is the job's, which may have changed since it was submitted.
  Result<JobHandle> submit_to_next(ChainState& chain, int priority) {
    options_.priority = priority;
    while (next_ < chain.links.size()) {
      ChainState::Link& link = chain.links[next_++];
      if (auto reason = link.source.why_unavailable()) {
        note(link.fall_past(std::move(*reason)));
      } else if (JobHandle job = link.source.submit(request_.get(), options_);
                 job.get() != nullptr) {
        return job;
      } else {
        note(link.source.kind() + ": it does not support the request");
      }
    }
    return failure(ErrorCode::unavailable, "no source could take the request" + notes_);
  }

  void on_child(JobRecord& parent, JobRecord& child, std::size_t /*index*/) override {
    const auto chain = chain_.lock();
    if (succeeded(child) || !chain) return pass_on_(parent, child);
    Error error = take_error(child);
    if (error.code != ErrorCode::unavailable) return fail_relay(parent, std::move(error));
    note(chain->links[next_ - 1].fall_past(std::move(error.message)));
    go_on(parent, submit_to_next(*chain, parent.priority));
  }

  static void go_on(JobRecord& parent, Result<JobHandle> next) {
    next ? follow(parent, std::move(*next)) : fail_relay(parent, std::move(next.error()));
  }

 private:
  void note(const std::string& text) { notes_ += "; " + text; }

  std::weak_ptr<ChainState> chain_;
  std::shared_ptr<const void> request_;
  JobOptions options_;
  PassOn pass_on_;
  std::size_t next_ = 0;
  std::string notes_;
};

bool is_available(const ChainState::Link& link) { return !link.source.why_unavailable(); }

}  // namespace

ChainBase::ChainBase(const Inbox& inbox) : inbox_(inbox), state_(std::make_shared<ChainState>()) {}

void ChainBase::add(AnySource source) { state_->links.push_back({std::move(source), {}}); }

std::string ChainBase::kind() const {
  const auto first = std::ranges::find_if(state_->links, is_available);
  return first == state_->links.end() ? "none" : first->source.kind();
}

bool ChainBase::available() const { return std::ranges::any_of(state_->links, is_available); }

std::vector<Fallback> ChainBase::fallbacks() const {
  std::vector<Fallback> all;
  for (const ChainState::Link& link : state_->links) {
    if (link.fallback.requests != 0) all.push_back(link.fallback);
  }
  return all;
}

JobHandle ChainBase::submit(std::shared_ptr<const void> request, const JobOptions& options,
                            const TaskInfo& result, PassOn pass_on) {
  // The key is the chain's own, so that a request replaces an older one whichever source has that.
  JobOptions for_sources = options;
  for_sources.key = {};
  state_->keys.cancel_holder(options.key);

  auto descent = std::make_unique<Descent>(state_, std::move(request), for_sources, pass_on);
  auto first = descent->submit_to_next(*state_, options.priority);
  JobHandle parent = make_relay_job(inbox_of(inbox_), result, std::move(descent));
  parent->priority = options.priority;
  state_->keys.assign(options.key, *parent);
  Descent::go_on(*parent, std::move(first));
  return parent;
}

}  // namespace offstage::detail
