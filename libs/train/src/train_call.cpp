#include "train_call.hpp"

#include <algorithm>

#include "offstage/search/detail/integer_net.hpp"
#include "offstage/search/detail/session.hpp"
#include "refusal.hpp"
#include "samples.hpp"

namespace offstage::train::detail {
namespace {

std::size_t capacity_for(const Rules& rules, int window_mib) {
  const std::size_t row_bytes =
      sizeof(std::uint16_t) * row_size(search::detail::signature_of(rules));
  return std::max<std::size_t>((static_cast<std::size_t>(window_mib) << 20) / row_bytes, 1);
}

NetBytes read_latest(const Folder& folder) try {
  return folder.read_net(folder.latest_net());
} catch (const Refusal& refusal) {
  throw Refusal(std::string(refusal.what()) + ". Delete it to go on from the best net");
}

}  // namespace

TrainCall::TrainCall(const Rules& game, const Options& asked, const TrainSetup& helpers)
    : rules(game),
      options(asked),
      setup(helpers),
      folder(options.folder, rules),
      random(search::Random(options.seed).bits() ^ run.sims),
      capacity(capacity_for(rules, options.window_mib)),
      latest(read_latest(folder)),
      best(folder.read_net(folder.best_net())) {
  if (!options.from.empty() && !best && !latest) {
    search::detail::Listener nobody;
    const auto file = search::detail::finish(
        search::detail::fetch_model(search::detail::this_platform(), rules, options.from, nobody));
    if (!file) throw Refusal("--from: " + file.error().message);
    best = folder.checked_net(*file, options.from);
    run.plays_itself = true;
    folder.save();
    Folder::write_net(folder.best_net(), best);
  }
  if (best && !latest) Folder::write_net(folder.latest_net(), latest = best);
  // A kill may have come between the best net and its ONNX.
  best_is_new = static_cast<bool>(best);
}

}  // namespace offstage::train::detail
