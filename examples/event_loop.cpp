// An event loop that sleeps until the pool has something for it, and a thread that submits to it.

#include <cstdio>
#include <offstage/offstage.hpp>
#include <semaphore>
#include <thread>

struct Square {
  static constexpr std::string_view name = "maths.square";
  static constexpr int version = 1;
  using Request = int;
  using Response = int;
  static int run(int side, offstage::Context& /*context*/) { return side * side; }
};

int main() {
  std::counting_semaphore<> events(0);  // Your toolkit's event queue.
  offstage::Inbox inbox({.wake = [&] { events.release(); }});
  offstage::Pool pool{offstage::threads(offstage::registry<Square>()), {.inbox = &inbox}};

  std::optional<int> answer;
  const std::jthread loader([&, submitter = pool.submitter()]() mutable {
    const auto id = submitter.submit<Square>(7, [&](offstage::Result<int> result) {
      answer = result.value_or(0);  // On the owning thread.
    });
    if (!id) std::puts(id.error().message.c_str());
  });

  while (!answer) {
    events.acquire();
    inbox.pump();
  }
  return answer == 49 ? 0 : 1;
}
