#include <pthread.h>
#include <unistd.h>

#include <csetjmp>
#include <csignal>
#include <mutex>

#include "aborts.hpp"

namespace offstage::gpu::detail {
namespace {

thread_local sigjmp_buf* way_out = nullptr;
struct sigaction earlier_action;

// A panic cannot unwind out of wgpu, so a jump is the only way back. wgpu has let go of the
// device's locks by the time it aborts. NOLINTBEGIN(modernize-avoid-setjmp-longjmp)
void on_abort(int signal, siginfo_t* info, void* context) {
  if (way_out != nullptr && info->si_pid == getpid()) {
    // Here, so that a call that does not abort need not ask the kernel for the mask.
    pthread_sigmask(SIG_SETMASK, &static_cast<ucontext_t*>(context)->uc_sigmask, nullptr);
    siglongjmp(*way_out, 1);
  }
  sigaction(signal, &earlier_action, nullptr);
  raise(signal);
}

}  // namespace

bool run_catching_abort(const std::function<void()>& work) {
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action{};
    action.sa_sigaction = on_abort;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGABRT, &action, &earlier_action);
  });

  sigjmp_buf* const outer = way_out;
  sigjmp_buf here;
  if (sigsetjmp(here, 0) != 0) {
    way_out = outer;
    return false;
  }
  way_out = &here;
  work();
  way_out = outer;
  return true;
}
// NOLINTEND(modernize-avoid-setjmp-longjmp)

Ending run_on_new_thread(std::size_t stack_bytes, const std::function<void()>& work) {
  struct Run {
    const std::function<void()>& work;
    Ending ending = Ending::no_thread;
  } run{work};
  const auto start = [](void* argument) -> void* {
    Run& given = *static_cast<Run*>(argument);
    given.ending = run_catching_abort(given.work) ? Ending::returned : Ending::aborted;
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, start, &run) == 0) pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  return run.ending;
}

}  // namespace offstage::gpu::detail
