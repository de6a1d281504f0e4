#pragma once

#include <span>

#include "tree/tree.hpp"

namespace offstage::search::detail {

/// The tree proves a position by the first win that it meets, so its distances may be too long, and
/// a quicker win may have no proof. If a move is a proven win, or every move a proven loss, this
/// corrects `moves` by a short search of every line. `expects_win` has it look for a win even so.
///
/// It leaves alone a game with points, where the margin comes first, and a game with secrets.
void find_quickest_ends(std::span<RootMove> moves, const Position& root, bool expects_win);

}  // namespace offstage::search::detail
