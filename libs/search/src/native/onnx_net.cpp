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

/// An input or an output, as the graph declares it.
struct Port {
  std::string name;
  bool is_floats = false;
  /// -1 is any size. It is empty if it is not declared.
  std::vector<std::int64_t> shape{};
};

std::vector<std::string> names_of(const std::vector<Port>& ports) {
  std::vector<std::string> names(ports.size());
  std::ranges::transform(ports, names.begin(), &Port::name);
  return names;
}

/// A port of another type is no fault until it is used.
const Port& float_port(const std::vector<Port>& ports, const std::string& name) {
  const auto port = std::ranges::find(ports, name, &Port::name);
  if (port != ports.end() && port->is_floats) return *port;
  throw std::runtime_error("its \"" + name + "\" is not a tensor of float32");
}

/// The runtime would refuse it too, but less plainly.
void require_fit(const Port& port, const std::vector<std::int64_t>& shape) {
  const auto fits = [](std::int64_t want, std::int64_t size) { return want < 0 || want == size; };
  if (port.shape.empty() || std::ranges::equal(port.shape, shape, fits)) return;
  std::string sizes;
  for (const std::int64_t size : port.shape) {
    sizes += (sizes.empty() ? "" : ", ") + (size < 0 ? "N" : std::to_string(size));
  }
  throw std::runtime_error("it takes [" + sizes + "]" +
                           (port.shape[0] < 0 ? "" : "; export it with a dynamic batch size"));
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

  std::vector<std::string> inputs() const override { return names_of(inputs_); }
  std::vector<std::string> outputs() const override { return names_of(outputs_); }

  Steps<Done> run(const Tensor& input, std::span<Tensor> outputs) override {
    std::vector<const char*> names(outputs.size());
    std::ranges::transform(outputs, names.begin(), [&](const Tensor& output) {
      return float_port(outputs_, output.name).name.c_str();
    });
    require_fit(float_port(inputs_, input.name), input.shape);
    const char* input_name = input.name.c_str();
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
    // The bytes hold the whole model. Nothing lies under this path, where the default is the
    // working directory, which may have another net's weights.
    ort_.check(api_.AddSessionConfigEntry(
        options, "session.model_external_initializers_file_folder_path", "/dev/null"));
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

  std::vector<Port> ports(const OrtSession& session, auto get_count, auto get_name,
                          auto get_type) const {
    OrtAllocator* allocator = nullptr;
    ort_.check(api_.GetAllocatorWithDefaultOptions(&allocator));
    std::size_t count = 0;
    ort_.check(get_count(&session, &count));
    std::vector<Port> found(count);
    for (std::size_t i = 0; i < count; ++i) {
      char* name = nullptr;
      ort_.check(get_name(&session, i, allocator, &name));
      found[i].name = name;
      allocator->Free(allocator, name);
      read_type(*ort_.make(api_.ReleaseTypeInfo, get_type, &session, i), found[i]);
    }
    return found;
  }

  void read_type(const OrtTypeInfo& type, Port& to) const {
    const OrtTensorTypeAndShapeInfo* tensor = nullptr;
    ort_.check(api_.CastTypeInfoToTensorInfo(&type, &tensor));
    if (tensor == nullptr) return;
    auto element = ONNX_TENSOR_ELEMENT_DATA_TYPE_UNDEFINED;
    ort_.check(api_.GetTensorElementType(tensor, &element));
    to.is_floats = element == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
    read_shape(*tensor, to.shape);
  }

  void read_shape(const OrtTensorTypeAndShapeInfo& tensor, std::vector<std::int64_t>& to) const {
    std::size_t rank = 0;
    ort_.check(api_.GetDimensionsCount(&tensor, &rank));
    to.resize(rank);
    ort_.check(api_.GetDimensions(&tensor, to.data(), rank));
  }

  void copy(OrtValue* value, Tensor& to) const {
    const auto shape =
        ort_.make(api_.ReleaseTensorTypeAndShapeInfo, api_.GetTensorTypeAndShape, value);
    read_shape(*shape, to.shape);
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
  std::vector<Port> inputs_;
  std::vector<Port> outputs_;
};

}  // namespace

std::unique_ptr<Net> open_onnx_net(const std::string& library, const std::string& ep,
                                   std::span<const std::byte> model) {
  OnnxRuntime& ort = OnnxRuntime::load(library);
  return std::make_unique<OnnxNet>(ort, ort.provider(ep), model);
}

}  // namespace offstage::search::detail
