// Which move a descent takes.

#include <cmath>
#include <limits>

#include "tree/tree.hpp"

namespace offstage::search::detail {

/// Returns the index of an option. If it is `node.tried`, that has no branch yet. A tie goes to the
/// higher prior, and then to the lower id.
std::uint32_t Tree::select(Node& node) const {
  const float pull = tuning_.exploration * std::sqrt(static_cast<float>(node.visits + 1));
  const float parent = tuning_.is_relative_urgency ? node.mean : 0;
  const std::span<const Branch> branches = store_.branches(node);

  float best_score = -std::numeric_limits<float>::infinity();
  std::uint32_t best = 0;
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
    const float score = q + pull * branch.score.prior / (1 + visits);
    best = score > best_score ? index : best;
    best_score = std::max(best_score, score);
  }
  if (node.tried == node.option_count) return best;
  const float urgency = parent - tuning_.urgency_drop * std::sqrt(tried_prior);
  return urgency + pull * node.options()[node.tried].prior() > best_score ? node.tried : best;
}

std::uint32_t Tree::select_at_root(Node& root) const {
  if (steered_) {
    const std::span<Option> options = root.options();
    const auto found = std::ranges::find(options, *steered_, &Option::action);
    const auto index = static_cast<std::uint32_t>(found - options.begin());
    if (index < root.tried) return index;
    std::swap(options[root.tried], *found);
    return root.tried;
  }
  if (goal_.grades_moves && tuning_.is_extended) {
    if (const auto untried = root.options().subspan(root.tried); !untried.empty()) {
      // The rated move comes second, as soon as there is one to compare it with.
      const auto focus = std::ranges::find(untried, goal_.focus, &Option::action);
      if (root.tried != 0 && focus != untried.end()) std::swap(untried[0], *focus);
      return root.tried;
    }
    // Left to itself, PUCT would grade a weak move by one evaluation.
    const auto least = static_cast<std::uint32_t>(std::sqrt(static_cast<float>(root.visits)) / 8);
    const std::span<const Branch> branches = store_.branches(root);
    for (std::uint32_t index = 0; index < branches.size(); ++index) {
      const Branch& branch = branches[index];
      const std::uint32_t due =
          root.options()[index].action() == goal_.focus ? root.visits / 4 : least;
      if (branch.proof == 0 && branch.visits + branch.pending <= due) return index;
    }
  }
  return select(root);
}

/// Visits weigh in the choice, so those that an analysis gave to weak moves must not count. Each
/// move keeps its q, and as many visits as `select` would have given it.
void Tree::drop_forced_visits(Node& root) {
  const double pull = tuning_.exploration * std::sqrt(root.visits + 1.0);
  const std::span<Branch> branches = store_.branches(root);
  double level = -1;
  for (const Branch& branch : branches) {
    const double bonus = branch.proof != 0 ? 0 : pull * branch.score.prior / (1.0 + branch.visits);
    level = std::max(level, branch.score.mean + bonus);
  }
  double sum = root.payoffs()[root.mover];
  root.visits = 0;
  for (Branch& branch : branches) {
    if (const double gap = level - branch.score.mean; gap > 0) {
      const double due = std::max(1.0, std::round(pull * branch.score.prior / gap - 1));
      branch.visits = static_cast<std::uint32_t>(std::min<double>(branch.visits, due));
    }
    root.visits += branch.visits;
    sum += branch.score.mean * branch.visits;
  }
  root.mean = static_cast<float>(sum / (root.visits + 1.0));
}

}  // namespace offstage::search::detail
