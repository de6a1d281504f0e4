#include <pthread.h>

#include <csetjmp>
#include <csignal>
#include <mutex>

#include "guarded_thread.hpp"

namespace offstage::gpu::detail {
namespace {

struct Guarded {
  std::function<void()> work;
  Ending ending = Ending::no_thread;
  sigjmp_buf way_out{};
};

thread_local Guarded* guarded = nullptr;
struct sigaction earlier_action;

// A panic in wgpu aborts without unwinding, so a jump is the only way back. Its shader compiler
// holds none of the device's locks.
// NOLINTBEGIN(modernize-avoid-setjmp-longjmp)
void on_abort(int signal) {
  if (guarded != nullptr) siglongjmp(guarded->way_out, 1);
  sigaction(signal, &earlier_action, nullptr);
  raise(signal);
}

void* start(void* argument) {
  guarded = static_cast<Guarded*>(argument);
  guarded->ending = Ending::aborted;
  if (sigsetjmp(guarded->way_out, 1) == 0) {
    guarded->work();
    guarded->ending = Ending::returned;
  }
  guarded = nullptr;
  return nullptr;
}
// NOLINTEND(modernize-avoid-setjmp-longjmp)

}  // namespace

Ending run_guarded(std::size_t stack_bytes, std::function<void()> work) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action{};
    action.sa_handler = on_abort;
    sigaction(SIGABRT, &action, &earlier_action);
  });

  Guarded run{std::move(work)};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, start, &run) == 0) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return run.ending;
}

}  // namespace offstage::gpu::detail
