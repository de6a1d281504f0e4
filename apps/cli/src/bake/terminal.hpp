#pragma once

namespace offstage::cli::bake {

/// Whether standard error is a terminal that can move its cursor.
bool can_redraw_standard_error();

}  // namespace offstage::cli::bake
