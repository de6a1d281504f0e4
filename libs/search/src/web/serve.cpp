// The protocol in a Web Worker. The other half is js/worker_entry.js.

#include <emscripten/bind.h>

#include "offstage/search/detail/protocol.hpp"
#include "offstage/search/web.hpp"

namespace offstage::search::detail {
namespace {

using emscripten::val;

class Server final : private offstage::detail::Waker {
 public:
  Server(std::vector<const Rules*> games, const Settings& defaults)
      : protocol_(
            std::move(games),
            [this](std::string_view message) { host_.call<void>("send", std::string(message)); },
            defaults) {}

  void receive(const std::string& message) { protocol_.receive(message); }
  bool step() { return protocol_.step(this); }

 private:
  void wake() override { host_.call<void>("work"); }

  val host_ = val::module_property("host");
  Protocol protocol_;
};

/// A worker has no exit, so this is never destroyed.
Server* server = nullptr;

}  // namespace

int serve_in_worker(std::vector<const Rules*> games, const Settings& defaults) {
  server = new Server(std::move(games), defaults);
  emscripten::function("receive", +[](const std::string& message) { server->receive(message); });
  emscripten::function("step", +[] { return server->step(); });
  return 0;
}

}  // namespace offstage::search::detail
