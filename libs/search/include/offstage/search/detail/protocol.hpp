#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "offstage/search/detail/session.hpp"

namespace offstage::search::detail {

/// The search protocol, as JSON texts: a thin translation in front of a Session. Requests are
/// served in the order of their arrival, and each gets exactly one final reply.
class Protocol {
 public:
  /// A message past either limit gets an error.
  static constexpr std::size_t max_bytes = std::size_t{1} << 20;
  static constexpr int max_depth = 64;

  /// Given each message, as one line with no newline, on the thread that calls `step`.
  using Send = std::function<void(std::string_view message)>;

  /// `init` chooses among `games` by name, and the first is its default. `defaults` are the
  /// settings that it leaves out.
  Protocol(std::vector<const Rules*> games, Send send, Settings defaults = {},
           const Platform& platform = this_platform());
  ~Protocol();

  /// Any thread may call it. A `cancel` takes effect at once; all else waits for `step`.
  void receive(std::string_view message);

  /// About how many bytes the requests take that wait their turn. Any thread may call it.
  std::size_t backlog() const;

  /// Runs one step of the oldest request. False if there was none, or if it now waits for a
  /// promise: `waker` is then told when to go on.
  bool step(offstage::detail::Waker* waker = nullptr);

 private:
  class Inner;
  std::unique_ptr<Inner> inner_;
};

}  // namespace offstage::search::detail
