#pragma once

#include <span>
#include <string_view>

#include "offstage/search/detail/session.hpp"
#include "protocol_fields.hpp"
#include "protocol_object.hpp"

namespace offstage::search::detail {

/// One request, and all that serving it takes.
struct Call {
  const Fields& fields;
  Listener& listener;
  Session& session;
  /// The first is the default.
  std::span<const Rules* const> games;
  const Settings& defaults;
};

/// A final reply that is no error.
struct Reply {
  Object payload;
  std::string_view type = "result";
};

/// Serves any request but `cancel`.
Steps<Reply> answer(Call call);

}  // namespace offstage::search::detail
