// Each of a list of the render protocol's messages is answered once, and the engine still draws.

#include <map>
#include <nlohmann/json.hpp>

#include "offstage/render/detail/protocol.hpp"
#include "scenes.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace offstage::render;
using Json = nlohmann::json;

class Client {
 public:
  Client() { await(post({{"type", "init"}, {"arenaBytes", 65536}}, {Size{4, 1}})); }

  int post(Json message, detail::Attachments attachments = {.data = Bytes(16)}) {
    message["request"] = ++requests_;
    protocol_.receive(std::move(message), std::move(attachments));
    return requests_;
  }

  /// Commits each move that holds it back.
  const Json& await(int request) {
    for (inbox_.pump(); !replies_.contains(request); inbox_.pump()) {
      if (moved_.empty()) {
        inbox_.wait();
      } else {
        post({{"type", "commit-rows"}, {"names", std::exchange(moved_, Json::array())}});
      }
    }
    return replies_[request];
  }

  bool has_every_reply() const { return std::ssize(replies_) == requests_; }

 private:
  void receive(Json reply, Input /*data*/) {
    if (!reply.contains("request")) return;
    require(!reply.contains("error") || !reply["detail"].get<std::string>().empty(),
            "an error has a cause");
    const Json result = reply.value("result", Json());
    if (const Json commit = result.is_object() ? result.value("commit", Json()) : Json();
        commit.is_array()) {
      moved_ = commit;
    } else if (commit == true) {
      moved_ = Json::array({result["rows"]["name"]});
    }
    const int request = reply["request"];
    require(replies_.emplace(request, std::move(reply)).second, "there is one reply");
  }

  int requests_ = 0;
  std::map<int, Json> replies_;
  Json moved_ = Json::array();
  offstage::Inbox inbox_;
  detail::Protocol protocol_{inbox_, std::bind_front(&Client::receive, this), {.log = {}}};
};

}  // namespace

std::vector<Bytes> seeds() {
  return {bytes_of(R"([
    {"type":"create-rows","name":"colors","rows":1,"stride":16,"format":"f32"},
    {"type":"create-rows-batch","rows":[{"name":"b","rows":2,"stride":32,"format":"u32"}]},
    {"type":"compile-graph"},{"type":"switch-loadout","id":"columns"},{"type":"draw-frame"},
    {"type":"allocate-object","name":"colors","count":9,"copy":true},
    {"type":"sync-rows","name":"colors","first":0,"count":1},
    {"type":"read-buffer","id":"palette","offset":0,"size":16},
    {"type":"delete-object","name":"colors","id":0},{"type":"delete-rows","name":"b"}])"),
          bytes_of(R"([
    {"type":"compile-graph","viewer":1},{"type":"switch-loadout","id":"viewer"},
    {"type":"upload-texels","name":"image","x":0,"y":1,"width":4,"height":1,"layer":0,"mipLevel":0},
    {"type":"resize","width":8,"height":2},{"type":"set-fps","fps":30},{"type":"pause"},
    {"type":"set-profiler","enabled":true},{"type":"set-visible","visible":false},
    {"type":"draw-frame"},{"type":"read-picture"},{"type":"describe-graph","id":"viewer"},
    {"type":"delete-texture","name":"image"},{"type":"delete-graph","id":"viewer"},
    {"type":"play"},{"type":"get-counters"},{"type":"commit-rows","names":[]}])")};
}

bool check(Input input) {
  Json messages = Json::parse(text_of(input), nullptr, false);
  if (!messages.is_array() || !std::ranges::all_of(messages, &Json::is_object)) return false;
  Client client;
  bool is_accepted = true;
  for (Json& message : messages) {
    // The graph's text has a target of its own.
    if (message["type"] == "compile-graph") {
      message["serialized"] =
          to_text(message.contains("viewer")
                      ? test::viewer({"", "rgba8unorm", {4, 4}, {"sampled", "copyDst"}})
                      : test::columns());
    }
    is_accepted = !client.await(client.post(std::move(message))).contains("error") && is_accepted;
  }
  const Json& counters = client.await(client.post({{"type", "get-counters"}}));
  require(counters["result"]["failedFrames"] == 0, "no frame has failed");
  require(client.has_every_reply(), "every request is answered");
  return is_accepted;
}

}  // namespace fuzz
