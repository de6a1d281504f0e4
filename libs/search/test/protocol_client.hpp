#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "offstage/search/detail/protocol.hpp"

namespace offstage::search::detail {

using Json = nlohmann::json;
using Keys = std::set<std::string>;

inline Keys keys_of(const Json& object) {
  Keys keys;
  for (const auto& item : object.items()) keys.insert(item.key());
  return keys;
}

inline bool is_final(const Json& message) {
  return message.at("type") != "loading" && message.at("type") != "progress";
}

/// A Protocol, as a page sees it.
struct Client {
  explicit Client(std::vector<const Rules*> games, const Platform& platform = this_platform())
      : protocol(
            std::move(games), [this](std::string_view line) { lines.emplace_back(line); },
            {.memoryMiB = 16}, platform) {}

  /// Serves all that was received, and takes the messages so far.
  std::vector<Json> drain() {
    while (protocol.step()) {
    }
    std::vector<Json> messages;
    for (const std::string& line : std::exchange(lines, {})) {
      EXPECT_FALSE(line.contains('\n'));
      messages.push_back(Json::parse(line));
    }
    return messages;
  }

  /// The final reply to one text. The messages before it are left in `interim`.
  Json reply_to(std::string_view text) {
    protocol.receive(text);
    interim = drain();
    EXPECT_EQ(std::ranges::count_if(interim, is_final), 1) << text;
    Json reply = interim.at(interim.size() - 1);
    interim.pop_back();
    return reply;
  }

  /// The payload of a request that must succeed.
  Json ask(const std::string& type, Json fields = Json::object()) {
    fields.update({{"type", type}, {"id", ++id}});
    Json reply = reply_to(fields.dump());
    EXPECT_EQ(reply.at("type"), type == "init" ? "ready" : "result") << reply;
    EXPECT_EQ(reply.at("id"), id);
    for (const Json& message : interim) EXPECT_EQ(message.at("id"), id);
    reply.erase("type");
    reply.erase("id");
    return reply;
  }

  /// The message of a request that must fail.
  std::string refusal(const std::string& type, Json fields = Json::object()) {
    fields.update({{"type", type}, {"id", ++id}});
    const Json reply = reply_to(fields.dump());
    std::string message = reply.value("message", "");
    EXPECT_EQ(reply, Json({{"type", "error"}, {"id", id}, {"message", message}}));
    return message;
  }

  std::vector<std::string> lines;
  std::vector<Json> interim;
  int id = 0;
  Protocol protocol;
};

}  // namespace offstage::search::detail
