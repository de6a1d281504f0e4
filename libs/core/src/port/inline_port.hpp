#pragma once

#include <functional>

#include "offstage/workers.hpp"

namespace offstage::detail {

/// Asked before each step of one worker. True makes the worker sit this turn out.
using Dawdle = std::function<bool()>;

/// `inlined`, with a Dawdle for each worker, by its index. Either function may be null.
Workers inline_workers(Registry registry, std::function<Dawdle(int index)> make_dawdle);

}  // namespace offstage::detail
