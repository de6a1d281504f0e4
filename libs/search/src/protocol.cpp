#include "offstage/search/detail/protocol.hpp"

#include <atomic>
#include <cstdint>
#include <deque>
#include <mutex>

#include "protocol_requests.hpp"

namespace offstage::search::detail {
namespace {

using offstage::detail::StepAccess;
using offstage::detail::Waker;

struct Request {
  Fields fields;
  /// Why it cannot be served, if it cannot.
  std::string fault{};
  /// How many cancels came before it.
  std::uint64_t generation = 0;
  std::size_t bytes = 0;
};

Request past_limit(const Outline& outline, const std::string& excess) {
  Fields fields(outline);
  // It was not checked as a whole, but its sender may be waiting on its id.
  if (!json::check(fields.text("id"))) fields = {};
  return {std::move(fields), "the message is " + excess};
}

Request parse(std::string_view message) {
  const Outline outline(message.substr(0, Protocol::max_bytes));
  if (message.size() > Protocol::max_bytes) {
    return past_limit(outline, "longer than " + std::to_string(Protocol::max_bytes) + " bytes");
  }
  if (outline.depth > Protocol::max_depth) {
    return past_limit(outline,
                      "nested more than " + std::to_string(Protocol::max_depth) + " levels deep");
  }
  if (const Result<void> valid = json::check(message); !valid) return {{}, valid.error().message};
  if (outline.bracket != '{') return {{}, "a message must be a JSON object"};
  return {Fields(outline)};
}

}  // namespace

class Protocol::Inner final : Listener {
 public:
  Inner(std::vector<const Rules*> games, Send send, Settings defaults, const Platform& platform)
      : games_(std::move(games)), send_(std::move(send)), defaults_(defaults), session_(platform) {}

  void receive(std::string_view message) {
    Request request = parse(message);
    const bool cancels = request.fault.empty() && request.fields.word("type") == "cancel";
    const std::scoped_lock lock(mutex_);
    if (cancels) {
      ++generation_;
    } else {
      request.generation = generation_;
      request.bytes = message.size() + sizeof(Request);
      backlog_ += request.bytes;
      waiting_.push_back(std::move(request));
    }
  }

  std::size_t backlog() const { return backlog_; }

  bool step(Waker* waker) {
    if (!steps_ && !start()) return false;
    if (!steps_.advance(waker)) return !steps_.waits();
    const Result<Reply> reply = StepAccess::result_of<Steps<Reply>>(steps_);
    steps_ = {};  // First, so that it is not answered again if sending throws.
    if (reply) {
      send(reply->type, reply->payload);
    } else {
      send("error", Object().add("message", reply.error().message));
    }
    return true;
  }

 private:
  bool start() {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty()) return false;
    current_ = std::move(waiting_.front());
    waiting_.pop_front();
    backlog_ -= current_.bytes;
    steps_ = StepAccess::release(serve());
    return true;
  }

  Steps<Reply> serve() {
    if (!current_.fault.empty()) co_return failure(current_.fault);
    co_return co_await answer({current_.fields, *this, session_, games_, defaults_});
  }

  void send(std::string_view type, const Object& payload) const {
    Object message = Object().raw("type", json::quote(type));
    send_(message.raw("id", current_.fields.text("id")).merge(payload).text());
  }

  bool interrupted() override { return generation_ != current_.generation; }

  void loading(std::uint64_t received, std::uint64_t total) override {
    send("loading", Object().add("received", received).add("total", total));
  }

  void progress(std::uint64_t sims, double elapsed_s) override {
    send("progress", Object().add("sims", sims).add("elapsedS", elapsed_s));
  }

  std::vector<const Rules*> games_;
  Send send_;
  Settings defaults_;

  std::mutex mutex_;
  std::deque<Request> waiting_;
  std::atomic<std::size_t> backlog_ = 0;
  std::atomic<std::uint64_t> generation_ = 0;

  Session session_;
  Request current_;
  /// Last, since it refers to the rest.
  offstage::detail::StepOwner steps_;
};

Protocol::Protocol(std::vector<const Rules*> games, Send send, Settings defaults,
                   const Platform& platform)
    : inner_(std::make_unique<Inner>(std::move(games), std::move(send), defaults, platform)) {}

Protocol::~Protocol() = default;

void Protocol::receive(std::string_view message) { inner_->receive(message); }

std::size_t Protocol::backlog() const { return inner_->backlog(); }

bool Protocol::step(Waker* waker) { return inner_->step(waker); }

}  // namespace offstage::search::detail
