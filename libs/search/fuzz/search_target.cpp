// Each line of the search protocol gets one final reply, and a setup in a reply is read back as it
// is. The line is also read as a model's URL, and as a contender in a match.

#include <offstage/games/azul.hpp>
#include <offstage/games/connect4.hpp>
#include <ranges>

#include "maze_net.hpp"
#include "offstage/search/detail/match.hpp"
#include "offstage/search/detail/model_paths.hpp"
#include "offstage/search/detail/protocol.hpp"
#include "protocol_fields.hpp"
#include "target.hpp"

namespace fuzz {
namespace {

using namespace offstage;
using namespace offstage::search::detail;

/// It opens no file and no library, and starts no thread.
struct Sealed : toys::MazePlatform {
  bool has_threads() const override { return false; }
};

struct Server {
  /// It cancels a request that takes more than a few steps.
  Fields ask(std::string_view line) {
    const Fields request{Outline(line)};
    finals.clear();
    protocol.receive(line);
    for (int steps = 0; protocol.step(); ++steps) {
      if (steps == 8) protocol.receive(R"({"type":"cancel"})");
    }
    if (finals.empty() && request.word("type") == "cancel") return {};
    require(finals.size() == 1, "a request has one final reply");
    require(finals[0].text("id") == request.text("id") || !json::check(line), "it has the same id");
    return finals[0];
  }

  void hear(std::string_view line) {
    require(json::check(line) && !line.contains('\n'), "a reply is one line of JSON");
    const Fields reply{Outline(line)};
    if (reply.word("type") != "progress" && reply.word("type") != "loading")
      finals.push_back(reply);
  }

  Sealed platform;
  std::vector<Fields> finals;
  Protocol protocol{{&rules_of<games::Azul>, &rules_of<games::ConnectFour>},
                    [this](std::string_view line) { hear(line); },
                    {.memoryMiB = 4},
                    platform};
};

void check_as_name(std::string_view line) {
  const auto path = local_path(line);
  require(!path || !path->contains('\0'), "a path has no NUL");
  const auto contender = parse_contender(line);
  require(!contender || contender->limits.maxSims != 0 || contender->limits.maxEvals != 0 ||
              contender->limits.budgetS > 0,
          "a contender has a limit");
}

}  // namespace

std::vector<Bytes> seeds() {
  std::vector<Bytes> all;
  for (const std::string game : {"azul", "connect4"}) {
    const std::string init = R"({"type":"init","preset":"standard","game":")" + game + "\"}\n";
    Server server;
    server.ask(init);
    const Fields start = server.ask(R"({"type":"position","seed":1})");
    for (const char* type : {"position", "search", "rate"}) {
      all.push_back(bytes_of(init + R"({"id":[1],"maxSims":2,"seed":1,"type":")" + type +
                             R"(","actionId":)" +
                             std::string(Outline(start.text("legal")).parts[0]) + R"(,"setup":)" +
                             std::string(start.text("setup")) + "}"));
    }
  }
  all.push_back(bytes_of(R"({"type":"init","game":"connect4","modelUrl":"net","layout":"hwc",)"
                         R"("planes":"a-b/seat+1","backends":["cpu",{"name":"x","ep":"y"}]})"
                         "\n"
                         R"({"type":"coach"})"));
  all.push_back(
      bytes_of("file://localhost/%41?b\nmodel=m,backend=cpu,exploration=1.5,sims=8\n"
               R"({"type":"coach"})"));
  return all;
}

bool check(Input input) {
  const std::string_view text = text_of(input);
  Server server;
  Fields reply;
  for (const auto line : text | std::views::split('\n') | std::views::take(4)) {
    check_as_name(std::string_view(line));
    reply = server.ask(std::string_view(line));
    if (!reply.has("setup")) continue;
    const std::string setup(reply.text("setup"));
    const Fields again = server.ask(R"({"type":"position","setup":)" + setup + "}");
    require(again.text("setup") == setup && again.text("legal") == reply.text("legal"),
            "a setup that was given out is read back as the same position");
  }
  return reply.word("type") == "result";
}

}  // namespace fuzz
