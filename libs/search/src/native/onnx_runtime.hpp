#pragma once

#include <onnxruntime_c_api.h>

#include <memory>
#include <mutex>
#include <string>

namespace offstage::search::detail {

/// One of ONNX Runtime's objects, with the function that releases it.
template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

/// One loaded library, which stays until the process ends. It is used through its C interface,
/// since the C++ one can serve only one library in a process. Failures are `std::runtime_error`s.
class OnnxRuntime {
 public:
  /// Any thread may call it. With no `path` it is $OFFSTAGE_ONNXRUNTIME, or else the usual one.
  static OnnxRuntime& load(std::string path);

  explicit OnnxRuntime(const OrtApiBase& base);

  /// Releases the status, and throws its message.
  void check(OrtStatus* status) const;

  /// Calls `create` with these arguments and a place for its result.
  template <class T>
  Owned<T> make(void (*release)(T*), auto create, auto... arguments) const {
    T* made = nullptr;
    check(create(arguments..., &made));
    return {made, release};
  }

  /// The library's own name for a provider, such as "WebGpuExecutionProvider" for "webgpu".
  std::string provider(const std::string& ep) const;

  const std::string version;
  const OrtApi& api;
  OrtEnv* environment = nullptr;
  /// Sessions on an accelerator share its device and its queue, so they take turns.
  std::mutex accelerator;
};

}  // namespace offstage::search::detail
