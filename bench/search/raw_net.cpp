#include <onnxruntime_cxx_api.h>

#include <algorithm>
#include <array>
#include <memory>

#include "parts.hpp"

namespace bench {
namespace {

class RawNet {
 public:
  static constexpr std::array<std::int64_t, 6> batches{16, 32, 64, 128, 256, 512};

  explicit RawNet(const Inputs& inputs) : input_(batches.back() * width) {
    environment_.DisableTelemetryEvents();
    Ort::SessionOptions options;
    options.SetIntraOpNumThreads(1).SetGraphOptimizationLevel(ORT_ENABLE_ALL);
    session_ = Ort::Session(environment_, inputs.model.c_str(), options);
    for (std::int64_t row = 0; row < batches.back(); ++row) {
      Azul::encode(Azul::from_setup(inputs.positions[row % inputs.positions.size()]).value(),
                   std::span(input_).subspan(row * width, width));
    }
  }

  double rate(std::int64_t batch, double seconds) {
    const std::array shape{batch, width};
    const auto tensor =
        Ort::Value::CreateTensor(Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault),
                                 input_.data(), batch * width, shape.data(), shape.size());
    const char* input = "obs";
    const std::array names{"policy", "value"};
    // Written again by each run, so that none allocates its outputs.
    auto outputs = session_.Run({}, &input, &tensor, 1, names.data(), names.size());
    const auto began = Clock::now();
    double evals = 0;
    while (seconds_since(began) < seconds) {
      session_.Run({}, &input, &tensor, 1, names.data(), outputs.data(), outputs.size());
      evals += static_cast<double>(batch);
    }
    return evals / seconds_since(began);
  }

 private:
  static constexpr std::int64_t width = Azul::tensors.shape[0];

  Ort::Env environment_{ORT_LOGGING_LEVEL_ERROR};
  Ort::Session session_{nullptr};
  std::vector<float> input_;
};

}  // namespace

std::function<double(double seconds)> raw_net(const Inputs& inputs) {
  const auto net = std::make_shared<RawNet>(inputs);
  std::array<double, RawNet::batches.size()> rates{};
  for (int round = 0; round < 5; ++round) {
    for (std::size_t i = 0; i < rates.size(); ++i) rates[i] += net->rate(RawNet::batches[i], 0.1);
  }
  const std::int64_t best = RawNet::batches[std::ranges::max_element(rates) - rates.begin()];
  return [net, best](double seconds) { return net->rate(best, seconds); };
}

}  // namespace bench
