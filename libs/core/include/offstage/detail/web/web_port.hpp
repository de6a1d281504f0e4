#pragma once

#include "offstage/detail/web/js_object.hpp"
#include "offstage/workers.hpp"

namespace offstage::detail {

/// `source` is a URL, or a function that returns a URL or a worker. In Node, these workers do not
/// keep the process alive unless they are told to.
Workers web_workers_from(val source, bool keep_alive);

}  // namespace offstage::detail
