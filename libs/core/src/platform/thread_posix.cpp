#include <pthread.h>

#include <system_error>

#include "platform/thread.hpp"

namespace offstage::detail {

Thread start_thread(std::size_t stack_bytes, std::function<void()> body) {
  const auto enter = [](void* given) -> void* {
    (*std::unique_ptr<std::function<void()>>(static_cast<std::function<void()>*>(given)))();
    return nullptr;
  };
  auto owned = std::make_unique<std::function<void()>>(std::move(body));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  // It must be whole pages, and hold the thread's own variables too.
  constexpr std::size_t unit = std::size_t{128} * 1024;
  const std::size_t rounded = (stack_bytes + unit - 1) / unit * unit;
  int error = stack_bytes != 0 ? pthread_attr_setstacksize(&attributes, rounded) : 0;
  pthread_t thread{};
  if (error == 0) error = pthread_create(&thread, &attributes, enter, owned.get());
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category());
  return {owned.release(), [thread](void* /*body*/) { pthread_join(thread, nullptr); }};
}

}  // namespace offstage::detail
