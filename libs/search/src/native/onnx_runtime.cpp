#include "native/onnx_runtime.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <map>
#include <stdexcept>
#include <vector>

#include "offstage/detail/text.hpp"
#include "offstage/search/detail/model_paths.hpp"

namespace offstage::search::detail {
namespace {

using offstage::detail::lower_case;

// Some builds start an uploader as they load, before any call could stop it.
// NOLINTNEXTLINE(concurrency-mt-unsafe): before main, since later any thread may read the variables
const int telemetry_off = setenv("ORT_DISABLE_TELEMETRY", "1", 1);

const OrtApi& api_of(const OrtApiBase& base) {
  if (const OrtApi* api = base.GetApi(ORT_API_VERSION)) return *api;
  throw std::runtime_error("ONNX Runtime " + std::string(base.GetVersionString()) +
                           " is older than 1." + std::to_string(ORT_API_VERSION));
}

}  // namespace

// NOLINTBEGIN(concurrency-mt-unsafe): getenv only reads, and dlerror is per thread
OnnxRuntime& OnnxRuntime::load(std::string path) {
  static std::mutex mutex;
  // Never destroyed, since a thread may still be running a net when the program exits.
  static auto& loaded = *new std::map<void*, OnnxRuntime>;
  const std::scoped_lock lock(mutex);

  const char* chosen = std::getenv("OFFSTAGE_ONNXRUNTIME");
  if (path.empty() && chosen != nullptr) path = chosen;
  if (path.empty()) path = "libonnxruntime.so.1";

  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* entry = library != nullptr ? dlsym(library, "OrtGetApiBase") : nullptr;
  if (entry == nullptr) {
    throw std::runtime_error("cannot load ONNX Runtime: " + std::string(dlerror()));
  }
  const OrtApiBase& base = *reinterpret_cast<decltype(&OrtGetApiBase)>(entry)();
  return loaded.try_emplace(library, base).first->second;
}
// NOLINTEND(concurrency-mt-unsafe)

OnnxRuntime::OnnxRuntime(const OrtApiBase& base)
    : version(base.GetVersionString()), api(api_of(base)) {
  // Its errors reach the caller as statuses, so its log would only repeat them.
  const auto ignore = [](void*, OrtLoggingLevel, const char*, const char*, const char*,
                         const char*) {};
  check(api.CreateEnvWithCustomLogger(ignore, nullptr, ORT_LOGGING_LEVEL_FATAL, "offstage",
                                      &environment));
  check(api.DisableTelemetryEvents(environment));
}

void OnnxRuntime::check(OrtStatus* status) const {
  if (status == nullptr) return;
  const Owned<OrtStatus> owned(status, api.ReleaseStatus);
  std::string message = api.GetErrorMessage(status);
  message.erase(message.find_last_not_of(" \n") + 1);
  if (api.GetErrorCode(status) == ORT_INVALID_PROTOBUF || message.contains("No graph was found")) {
    message = "the file is not an ONNX model, or is cut short";
  }
  throw std::runtime_error(message);
}

std::string OnnxRuntime::provider(const std::string& ep) const {
  char** names = nullptr;
  int count = 0;
  check(api.GetAvailableProviders(&names, &count));
  const std::vector<std::string> providers(names, names + count);
  check(api.ReleaseAvailableProviders(names, count));

  std::string known;
  for (const std::string& name : providers) {
    const std::string brief = lower_case(name.substr(0, name.find("ExecutionProvider")));
    if (ep == brief) return name;
    known += (known.empty() ? "" : ", ") + brief;
  }
  throw std::runtime_error("this build of ONNX Runtime " + version + " has no provider \"" + ep +
                           "\", only " + known);
}

}  // namespace offstage::search::detail
