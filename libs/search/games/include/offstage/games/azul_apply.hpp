#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "offstage/buffer.hpp"
#include "offstage/context.hpp"
#include "offstage/games/azul.hpp"

namespace offstage::games {

/// Plays one move with no chance in it, to replay or check a game: tiles come from the end of the
/// setup's bag. Every failure is a `bad_payload`.
struct AzulApply {
  static constexpr std::string_view name = "azul.apply";
  static constexpr int version = 1;

  struct Request {
    Azul::Setup setup{};
    search::Action action = 0;
    /// If, and only if, the move's deal pours the lid into the bag: the bag just after that.
    std::optional<std::vector<int>> shuffle{};
  };

  struct Response {
    /// These two are of the position before the move.
    std::vector<search::Action> legal{};
    Buffer<float> encoding{};
    std::string text{};
    Azul::Setup after{};
  };

  static Result<Response> run(Request request, Context& context);
  static Request example();
};

}  // namespace offstage::games
