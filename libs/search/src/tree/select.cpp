// Which move a descent takes.

#include <bit>
#include <cmath>

#include "tree/tree.hpp"

namespace offstage::search::detail {
namespace {

/// Orders by score and then by lower id, with no jumps to mispredict. It ends in the index.
std::int64_t rank(float score, Option option, std::uint32_t index) {
  const auto bits = std::bit_cast<std::int32_t>(score + 0.0F);
  const std::int64_t ordered = bits ^ ((bits >> 31) & 0x7fffffff);
  return ordered << 32 | std::int64_t{0xffff - option.action()} << 16 | index;
}

}  // namespace

/// Returns the index of an option. If it is `node.tried`, that has no branch yet.
std::uint32_t Tree::select(Node& node) const {
  const float pull = tuning_.exploration * std::sqrt(static_cast<float>(node.visits + 1));
  const float parent = tuning_.is_relative_urgency ? node.mean : 0;
  const std::span<const Branch> branches = store_.branches(node);

  const std::span<const Option> options = node.options();
  std::int64_t best = INT64_MIN;
  float tried_prior = 0;
  for (std::uint32_t index = 0; index < branches.size(); ++index) {
    const Branch& branch = branches[index];
    auto q = static_cast<float>(branch.score.mean);
    const auto visits = static_cast<float>(branch.visits + branch.pending);
    if ((branch.pending | branch.proof) != 0 || branch.visits == 0) [[unlikely]] {
      // Another visit would learn nothing.
      if (branch.proof != 0 && tuning_.is_extended) continue;
      if (branch.visits == 0) q = parent;
      if (branch.pending != 0) {
        q -= std::min(tuning_.virtual_loss, q + 1) * static_cast<float>(branch.pending) / visits;
      }
    }
    tried_prior += branch.score.prior;
    best = std::max(best, rank(q + pull * branch.score.prior / (1 + visits), options[index], index));
  }
  if (node.tried < node.option_count) {
    const Option next = options[node.tried];
    const float urgency = parent - tuning_.urgency_drop * std::sqrt(tried_prior);
    best = std::max(best, rank(urgency + pull * next.prior(), next, node.tried));
  }
  return static_cast<std::uint32_t>(best & 0xffff);
}

std::uint32_t Tree::select_at_root(Node& root) const {
  if (aim_.grades_moves && tuning_.is_extended) {
    if (root.tried < root.option_count) return root.tried;
    // Left to itself, PUCT would grade a weak move by one evaluation.
    const auto least = static_cast<std::uint32_t>(std::sqrt(static_cast<float>(root.visits)) / 8);
    const std::span<const Branch> branches = store_.branches(root);
    for (std::uint32_t index = 0; index < branches.size(); ++index) {
      const Branch& branch = branches[index];
      const std::uint32_t due =
          root.options()[index].action() == aim_.focus ? root.visits / 4 : least;
      if (branch.proof == 0 && branch.visits + branch.pending <= due) return index;
    }
  }
  return select(root);
}

}  // namespace offstage::search::detail
