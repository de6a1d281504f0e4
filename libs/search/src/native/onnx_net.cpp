#include "native/onnx_net.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

#include "native/onnx_runtime.hpp"

namespace offstage::search::detail {
namespace {

constexpr std::string_view cpu = "CPUExecutionProvider";

/// Whether an operator is of those that a net spends its time in.
bool is_heavy(std::string_view type) {
  return std::ranges::any_of(std::array{"Attention", "Conv", "Einsum", "Gemm", "MatMul"},
                             [&](const char* family) { return type.contains(family); });
}

class OnnxNet final : public Net {
 public:
  OnnxNet(OnnxRuntime& ort, std::string provider, std::span<const std::byte> model)
      : ort_(ort), api_(ort.api), provider_(std::move(provider)), accelerated_(provider_ != cpu) {
    const auto turn = take_turn();
    auto session = ort_.make(api_.ReleaseSession, api_.CreateSessionFromArray, ort_.environment,
                             model.data(), model.size(), options().get());
    if (accelerated_) refuse_fallback(*session);
    inputs_ = ports(*session, api_.SessionGetInputCount, api_.SessionGetInputName,
                    api_.SessionGetInputTypeInfo);
    outputs_ = ports(*session, api_.SessionGetOutputCount, api_.SessionGetOutputName,
                     api_.SessionGetOutputTypeInfo);
    session_ = std::move(session);
  }

  ~OnnxNet() override {
    const auto turn = take_turn();
    session_.reset();
  }

  std::vector<std::string> inputs() const override { return inputs_.names; }
  std::vector<std::string> outputs() const override { return outputs_.names; }

  Steps<Done> run(const Tensor& input, std::span<Tensor> outputs) override {
    std::vector<const char*> names(outputs.size());
    std::ranges::transform(outputs, names.begin(),
                           [&](const Tensor& output) { return outputs_.of_floats(output.name); });
    const char* input_name = inputs_.of_floats(input.name);
    const auto given =
        ort_.make(api_.ReleaseValue, api_.CreateTensorWithDataAsOrtValue, memory_.get(),
                  const_cast<float*>(input.numbers.data()), input.numbers.size() * sizeof(float),
                  input.shape.data(), input.shape.size(), ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT);
    const OrtValue* input_value = given.get();

    const auto turn = take_turn();
    Results results{api_, std::vector<OrtValue*>(outputs.size())};
    ort_.check(api_.Run(session_.get(), nullptr, &input_name, &input_value, 1, names.data(),
                        names.size(), results.values.data()));
    for (std::size_t i = 0; i < outputs.size(); ++i) copy(results.values[i], outputs[i]);
    co_return Done{};
  }

 private:
  /// A graph's inputs or its outputs.
  struct Ports {
    std::vector<std::string> names;
    /// They are no fault until they are used.
    std::vector<std::string> not_floats;

    const char* of_floats(const std::string& name) const {
      if (!std::ranges::contains(not_floats, name)) return name.c_str();
      throw std::runtime_error("the net's \"" + name + "\" is not a tensor of float32");
    }
  };

  struct Results {
    const OrtApi& api;
    std::vector<OrtValue*> values;
    ~Results() { std::ranges::for_each(values, api.ReleaseValue); }
  };

  std::unique_lock<std::mutex> take_turn() const {
    return accelerated_ ? std::unique_lock(ort_.accelerator) : std::unique_lock<std::mutex>();
  }

  Owned<OrtSessionOptions> options() const {
    auto owned = ort_.make(api_.ReleaseSessionOptions, api_.CreateSessionOptions);
    OrtSessionOptions* options = owned.get();
    ort_.check(api_.SetSessionGraphOptimizationLevel(options, ORT_ENABLE_ALL));
    // A net runs on its caller's thread. The runtime then starts none of its own, so none spins.
    ort_.check(api_.SetIntraOpNumThreads(options, 1));
    ort_.check(api_.SetInterOpNumThreads(options, 1));
    if (!accelerated_) return owned;

    ort_.check(api_.AddSessionConfigEntry(options, "session.record_ep_graph_assignment_info", "1"));
    if (provider_ == "CUDAExecutionProvider") {
      const auto cuda = ort_.make(api_.ReleaseCUDAProviderOptions, api_.CreateCUDAProviderOptions);
      ort_.check(api_.SessionOptionsAppendExecutionProvider_CUDA_V2(options, cuda.get()));
    } else {
      ort_.check(api_.SessionOptionsAppendExecutionProvider(options, provider_.c_str(), nullptr,
                                                            nullptr, 0));
    }
    return owned;
  }

  /// The runtime quietly gives the CPU whatever a provider declines. Forbidding all of that would
  /// refuse attention nets, whose arithmetic on shapes belongs there.
  void refuse_fallback(const OrtSession& session) const {
    const OrtEpAssignedSubgraph* const* parts = nullptr;
    std::size_t count = 0;
    ort_.check(api_.Session_GetEpGraphAssignmentInfo(&session, &parts, &count));
    for (const OrtEpAssignedSubgraph* part : std::span(parts, count)) {
      const char* name = nullptr;
      ort_.check(api_.EpAssignedSubgraph_GetEpName(part, &name));
      if (name != cpu) continue;
      const OrtEpAssignedNode* const* nodes = nullptr;
      ort_.check(api_.EpAssignedSubgraph_GetNodes(part, &nodes, &count));
      for (const OrtEpAssignedNode* node : std::span(nodes, count)) {
        ort_.check(api_.EpAssignedNode_GetOperatorType(node, &name));
        if (is_heavy(name)) throw std::runtime_error(provider_ + " leaves " + name + " to the CPU");
      }
    }
  }

  Ports ports(const OrtSession& session, auto get_count, auto get_name, auto get_type) const {
    OrtAllocator* allocator = nullptr;
    ort_.check(api_.GetAllocatorWithDefaultOptions(&allocator));
    std::size_t count = 0;
    ort_.check(get_count(&session, &count));
    Ports found;
    for (std::size_t i = 0; i < count; ++i) {
      char* name = nullptr;
      ort_.check(get_name(&session, i, allocator, &name));
      found.names.emplace_back(name);
      allocator->Free(allocator, name);
      if (!is_floats(*ort_.make(api_.ReleaseTypeInfo, get_type, &session, i))) {
        found.not_floats.push_back(found.names.back());
      }
    }
    return found;
  }

  bool is_floats(const OrtTypeInfo& type) const {
    const OrtTensorTypeAndShapeInfo* tensor = nullptr;
    ort_.check(api_.CastTypeInfoToTensorInfo(&type, &tensor));
    auto element = ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED;
    if (tensor != nullptr) ort_.check(api_.GetTensorElementType(tensor, &element));
    return element == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
  }

  void copy(OrtValue* value, Tensor& to) const {
    const auto shape =
        ort_.make(api_.ReleaseTensorTypeAndShapeInfo, api_.GetTensorTypeAndShape, value);
    std::size_t rank = 0;
    ort_.check(api_.GetDimensionsCount(shape.get(), &rank));
    to.shape.resize(rank);
    ort_.check(api_.GetDimensions(shape.get(), to.shape.data(), rank));
    std::size_t count = 0;
    ort_.check(api_.GetTensorShapeElementCount(shape.get(), &count));
    void* numbers = nullptr;
    ort_.check(api_.GetTensorMutableData(value, &numbers));
    to.numbers.assign(static_cast<float*>(numbers), static_cast<float*>(numbers) + count);
  }

  OnnxRuntime& ort_;
  const OrtApi& api_;
  std::string provider_;
  bool accelerated_;
  Owned<OrtMemoryInfo> memory_ = ort_.make(api_.ReleaseMemoryInfo, api_.CreateCpuMemoryInfo,
                                           OrtDeviceAllocator, OrtMemTypeDefault);
  Owned<OrtSession> session_{nullptr, api_.ReleaseSession};
  Ports inputs_;
  Ports outputs_;
};

}  // namespace

std::unique_ptr<Net> open_onnx_net(const std::string& library, const std::string& ep,
                                   std::span<const std::byte> model) {
  OnnxRuntime& ort = OnnxRuntime::load(library);
  return std::make_unique<OnnxNet>(ort, ort.provider(ep), model);
}

}  // namespace offstage::search::detail
