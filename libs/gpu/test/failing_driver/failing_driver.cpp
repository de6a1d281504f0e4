#include "failing_driver.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <set>
#include <string>
#include <utility>

// NOLINTBEGIN(concurrency-mt-unsafe): the environment is used while the library loads.
namespace failing_driver {
namespace {

/// Each call that is replaced takes at most six handles, pointers or integers, so one type serves.
using Call = int (*)(void*, void*, void*, void*, void*, void*);
using Lookup = Call (*)(void*, const char*);

constexpr auto calls = std::to_array<std::string_view>(
    {"vkQueueSubmit", "vkGetSemaphoreCounterValue", "vkWaitSemaphores", "vkDeviceWaitIdle",
     "vkDestroySwapchainKHR", "vkCreateComputePipelines", "vkCreateSwapchainKHR",
     "vkAcquireNextImageKHR", "vkQueuePresentKHR", "vkDestroyDevice",
     "vkGetPhysicalDeviceProperties", "vkGetPhysicalDeviceProperties2",
     "vkGetPhysicalDeviceSurfaceSupportKHR"});

struct State {
  State() {
    setenv("VK_DRIVER_FILES", DRIVER_FILES, 1);
    if (const char* const call = std::getenv("FAILING_CALL")) armed = call;
  }

  std::array<std::atomic<Call>, calls.size()> real{};
  std::atomic<Lookup> real_device_lookup;
  std::atomic<bool> presents = true;
  std::atomic<int> swap_chains = 0;
  std::mutex mutex;
  std::string armed;
  Error error = Error::device_lost;
  /// By the loader's table, which is the first word of a device and of its queues.
  std::set<void*> lost;
};

State& state = *new State;

template <class Function>
Function from_lavapipe(const char* name) {
  static void* const library = dlopen(LAVAPIPE, RTLD_NOW);
  return reinterpret_cast<Function>(dlsym(library, name));
}

/// 0 if the call may go ahead.
int error_for(std::string_view call, void* handle) {
  void* const device = *static_cast<void**>(handle);
  const std::scoped_lock lock(state.mutex);
  if (call == "vkDestroyDevice") state.lost.erase(device);
  if (state.lost.contains(device)) return std::to_underlying(Error::device_lost);
  if (call != state.armed) return 0;
  state.armed.clear();
  if (state.error == Error::device_lost) state.lost.insert(device);
  return std::to_underlying(state.error);
}

template <std::size_t index>
int replacement(void* handle, void* b, void* c, void* d, void* e, void* f) {
  constexpr std::string_view call = calls[index];
  const int error = handle != nullptr ? error_for(call, handle) : 0;
  // After a real reset nothing is still running, and objects can still be destroyed.
  if (error != 0 && call != "vkDeviceWaitIdle" && call != "vkDestroySwapchainKHR") return error;
  const int result = state.real[index].load()(handle, b, c, d, e, f);

  if (call == "vkCreateSwapchainKHR" && result == 0) ++state.swap_chains;
  if (call == "vkDestroySwapchainKHR" && b != nullptr) --state.swap_chains;
  constexpr std::uint32_t discrete_gpu = 2;
  if (call == "vkGetPhysicalDeviceProperties") static_cast<std::uint32_t*>(b)[4] = discrete_gpu;
  if (call == "vkGetPhysicalDeviceProperties2") static_cast<std::uint32_t*>(b)[8] = discrete_gpu;
  if (call == "vkGetPhysicalDeviceSurfaceSupportKHR" && !state.presents) {
    *static_cast<std::uint32_t*>(d) = 0;
  }
  return error != 0 ? error : result;
}

Call replace(std::string_view name, Call real) {
  constexpr auto replacements = []<std::size_t... index>(std::index_sequence<index...>) {
    return std::array{&replacement<index>...};
  }(std::make_index_sequence<calls.size()>());
  const std::size_t index = std::ranges::find(calls, name) - calls.begin();
  if (real == nullptr || index == calls.size()) return real;
  state.real[index] = real;
  return replacements[index];
}

Call look_up_in_device(void* device, const char* name) {
  return replace(name, state.real_device_lookup.load()(device, name));
}

}  // namespace

void fail_next(std::string_view call, Error error) {
  const std::scoped_lock lock(state.mutex);
  state.armed = call;
  state.error = error;
}

bool is_armed() {
  const std::scoped_lock lock(state.mutex);
  return !state.armed.empty();
}

int swap_chains() { return state.swap_chains; }

void set_presents(bool presents) { state.presents = presents; }

// NOLINTBEGIN(readability-identifier-naming): the loader looks for these names.
extern "C" int vk_icdNegotiateLoaderICDInterfaceVersion(std::uint32_t* version) {
  return from_lavapipe<int (*)(std::uint32_t*)>(__func__)(version);
}

extern "C" void* vk_icdGetInstanceProcAddr(void* instance, const char* name) {
  void* const real = from_lavapipe<void* (*)(void*, const char*)>(__func__)(instance, name);
  if (real == nullptr || std::string_view(name) != "vkGetDeviceProcAddr") {
    return reinterpret_cast<void*>(replace(name, reinterpret_cast<Call>(real)));
  }
  state.real_device_lookup = reinterpret_cast<Lookup>(real);
  return reinterpret_cast<void*>(look_up_in_device);
}
// NOLINTEND(readability-identifier-naming)

}  // namespace failing_driver
// NOLINTEND(concurrency-mt-unsafe)
