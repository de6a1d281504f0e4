// It is linked first, so its copies of inline functions, which have no exceptions, are those kept.

#include <offstage/offstage.hpp>
#include <offstage/process.hpp>

offstage::Job<int> submit_throwing(offstage::Pool& pool);

namespace {

struct Twice {
  static constexpr std::string_view name = "engine.twice";
  static constexpr int version = 1;
  using Request = int;
  using Response = int;
  static int run(int number, offstage::Context& /*context*/) { return 2 * number; }
};

bool failed_as(const offstage::Result<int>& result, offstage::ErrorCode code) {
  return !result && result.error().code == code;
}

}  // namespace

int main() {
  offstage::serve_if_worker(offstage::registry<Twice>());
  offstage::Pool processes(offstage::processes(), {.workers = 1});
  if (processes.submit<Twice>(2).get() != 4) return 1;

  offstage::Pool threads(offstage::threads({}), {.workers = 1});
  if (threads.submit([] { return 3; }).get() != 3) return 2;
  if (!failed_as(submit_throwing(threads).get(), offstage::ErrorCode::task_failed)) return 3;

  // Offstage throws and catches inside itself when it cannot start a program.
  offstage::Pool absent(offstage::processes({"./no such worker"}), {.workers = 1, .log = nullptr});
  return failed_as(absent.submit<Twice>(2).get(), offstage::ErrorCode::unavailable) ? 0 : 4;
}
