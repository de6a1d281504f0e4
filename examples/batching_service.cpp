// A service that takes its requests in batches, and one of whose handlers has jobs of its own.

#include <offstage/offstage.hpp>
#include <optional>
#include <string>
#include <vector>

namespace {

struct Score {
  static constexpr std::string_view name = "judge.score";
  static constexpr int version = 1;
  using Response = int;
  int position;
};

struct LoadWeights {
  static constexpr std::string_view name = "judge.loadWeights";
  static constexpr int version = 1;
  using Response = int;
  std::string file;
};

class Judge {
 public:
  using Requests = offstage::Requests<Score, LoadWeights>;

  void handle(std::vector<offstage::Call<Score>> calls) {
    for (auto& [request, reply] : calls) reply.send(weight_ * request.position);
  }

  offstage::Job<int> handle(LoadWeights request, offstage::ServiceContext& context) {
    if (!files_)
      files_.emplace(offstage::threads({}), offstage::PoolOptions{.inbox = &context.inbox()});
    return files_->submit([file = std::move(request.file)] { return std::stoi(file); })
        .transform([this](int weight) { return weight_ = weight; });
  }

 private:
  int weight_ = 1;
  std::optional<offstage::Pool> files_;
};

}  // namespace

int main() {
  offstage::Service<Judge> judge{offstage::threads(offstage::service<Judge>())};
  if (judge.submit<LoadWeights>({"3"}).get() != 3) return 1;
  int total = 0;
  for (int position = 1; position <= 100; ++position) {
    judge.submit<Score>({position}).then([&](const auto& score) { total += score.value_or(0); });
  }
  judge.drain();
  return total == 3 * 5050 ? 0 : 1;
}
