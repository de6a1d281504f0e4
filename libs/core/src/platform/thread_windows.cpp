#include <process.h>
#include <windows.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "platform/thread.hpp"

namespace offstage {
namespace {

unsigned __stdcall enter_thread(void* given) {
  (*std::unique_ptr<std::function<void()>>(static_cast<std::function<void()>*>(given)))();
  return 0;
}

}  // namespace

Result<void> set_up_this_thread(std::string_view name, ThreadPriority priority) {
  std::array<wchar_t, 256> wide{};
  MultiByteToWideChar(CP_UTF8, 0, std::string(name.substr(0, 255)).c_str(), -1, wide.data(), 256);
  // MinGW's headers lack it.
  using Describe = HRESULT(WINAPI*)(HANDLE, PCWSTR);
  const auto describe = reinterpret_cast<Describe>(reinterpret_cast<void (*)()>(
      GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "SetThreadDescription")));
  if (describe != nullptr) describe(GetCurrentThread(), wide.data());

  constexpr std::array levels{THREAD_PRIORITY_LOWEST, THREAD_PRIORITY_NORMAL,
                              THREAD_PRIORITY_NORMAL, THREAD_PRIORITY_ABOVE_NORMAL};
  // A thread that has been woken is boosted, which would let it pre-empt the waker.
  SetThreadPriorityBoost(GetCurrentThread(), priority <= ThreadPriority::background);
  if (SetThreadPriority(GetCurrentThread(), levels[static_cast<int>(priority)])) return {};
  return failure("its priority was refused");
}

detail::Thread detail::start_thread(std::size_t stack_bytes, std::function<void()> body) {
  auto owned = std::make_unique<std::function<void()>>(std::move(body));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how it gives the handle
  const auto thread = reinterpret_cast<HANDLE>(
      _beginthreadex(nullptr, static_cast<unsigned>(stack_bytes), enter_thread, owned.get(),
                     STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr));
  if (thread == nullptr) throw std::system_error(errno, std::generic_category());
  return {owned.release(), [thread](void* /*body*/) {
            WaitForSingleObject(thread, INFINITE);
            CloseHandle(thread);
          }};
}

std::vector<int> detail::cores_of_this_thread() { return {}; }

Result<void> detail::keep_this_thread_on(std::span<const int> cores) {
  DWORD_PTR mask = 0;
  for (const int core : cores) mask |= core < int{sizeof(mask)} * 8 ? DWORD_PTR{1} << core : 0;
  if (SetThreadAffinityMask(GetCurrentThread(), mask) != 0) return {};
  return failure("its choice of cores was refused");
}

}  // namespace offstage
