#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "offstage/search/detail/match.hpp"

namespace offstage::search::detail {
namespace {

/// Of the normal distribution, for 95%.
constexpr double z = 1.959964;

/// The two games of a pair are not independent, so pairs are the samples. As in Agresti and
/// Coull's interval (1998), z² made-up pairs are added, half of them won and half lost: the width
/// then stays honest when every pair ends alike.
Estimate score_of(std::span<const GameRecord> games) {
  const double pairs = static_cast<double>(games.size()) / 2;
  double sum = 0;
  double squares = 0;
  for (std::size_t first = 0; first < games.size(); first += 2) {
    const double score = (games[first].result + games[first + 1].result + 2) / 4.0;
    sum += score;
    squares += score * score;
  }
  const double count = pairs + z * z;
  const double centre = (sum + z * z / 2) / count;
  const double variance = (squares + z * z / 2) / count - centre * centre;
  const double reach = z * std::sqrt(variance / count);
  return {sum / pairs, std::max(0.0, centre - reach), std::min(1.0, centre + reach)};
}

double elo_of(double score) {
  if (score == 1) return std::numeric_limits<double>::infinity();
  return 400 * std::log10(score / (1 - score));
}

}  // namespace

Standing standing_of(std::span<const GameRecord> games) {
  Standing standing{.score = score_of(games)};
  standing.elo = {elo_of(standing.score.value), elo_of(standing.score.low),
                  elo_of(standing.score.high)};
  for (const GameRecord& game : games) {
    ++(game.result > 0 ? standing.wins : game.result < 0 ? standing.losses : standing.draws);
    standing.cut_off += game.is_cut_off ? 1 : 0;
    standing.a += game.a;
    standing.b += game.b;
  }
  return standing;
}

Result<Standing> play_match(const std::function<Job<GameRecord>(MatchGame)>& submit,
                            const Match& match, int games,
                            const std::function<void(int done)>& progress) {
  if (games < 2 || games % 2 != 0) {
    return failure(ErrorCode::bad_payload,
                   "games are played in pairs, so their number must be even and at least 2, not " +
                       std::to_string(games));
  }
  std::vector<Job<GameRecord>> jobs;
  jobs.reserve(games);
  for (int index = 0; index < games; ++index) jobs.push_back(submit({match, index}));

  std::vector<GameRecord> records;
  if (progress) progress(0);
  for (Job<GameRecord>& job : jobs) {
    const Result<GameRecord> record = job.get();
    if (!record) {
      for (Job<GameRecord>& other : jobs) other.cancel();
      return std::unexpected(record.error());
    }
    records.push_back(*record);
    if (progress) progress(static_cast<int>(records.size()));
  }
  return standing_of(records);
}

}  // namespace offstage::search::detail
