#include "self_play_feed.hpp"

#include <algorithm>

#include "offstage/search/detail/integer_net.hpp"
#include "samples.hpp"

namespace offstage::train::detail {
namespace {

/// A longer job would play with a staler net.
constexpr double job_seconds = 2;
constexpr double job_bytes = 16 << 20;
constexpr std::size_t most_games_in_a_job = 128;

}  // namespace

bool SelfPlayFeed::submit_one() {
  // Waiting for a learner that has a whole window to read is what bounds the disk.
  if (call_.is_ending() || call_.folder.untaken_samples() >= call_.capacity) return false;
  const int sims = call_.options.sims;
  const int games =
      std::min(games_in_a_job_, static_cast<int>(Forest::most_trees(call_.rules, sims)));
  SelfPlay request{call_.run.game,
                   {call_.run.plays_itself ? call_.latest : NetBytes(), sims},
                   games,
                   call_.options.foresight,
                   call_.random.bits()};
  ++jobs_;
  ++call_.jobs;
  scope_.add(call_.setup.tasks.self_play(call_.setup.pool, std::move(request)))
      .then([this, games](Result<Played> played) {
        --jobs_;
        --call_.jobs;
        if (!played && !call_.failure) call_.failure = played.error();
        if (played) arrived_.emplace_back(*std::move(played), games);
      });
  return true;
}

void SelfPlayFeed::tend() {
  for (const auto& [played, games] : std::exchange(arrived_, {})) store(played, games);
  if (!call_.is_ending()) return;
  scope_.clear();
  call_.jobs -= std::exchange(jobs_, 0);
}

void SelfPlayFeed::store(const Played& played, int games) {
  call_.folder.add_samples(played.samples);
  call_.run.games += games;
  call_.run.sims += played.sims;
  call_.run.samples += played.samples.size() / row_size(search::detail::signature_of(call_.rules));
  if (!call_.run.plays_itself) call_.run.taught = call_.run.samples;

  const double seconds = std::max(played.seconds, 1e-6);
  call_.game_seconds = seconds / games;
  const auto bytes = static_cast<double>(sizeof(std::uint16_t) * played.samples.size());
  const double fitting = games * std::min(job_seconds / seconds, job_bytes / bytes);
  // A slow game still fills its batches, at the price of longer jobs.
  const double least = std::min(16.0, games * job_bytes / bytes);
  games_in_a_job_ =
      static_cast<int>(std::clamp<double>(std::max(fitting, least), 1, most_games_in_a_job));
}

}  // namespace offstage::train::detail
