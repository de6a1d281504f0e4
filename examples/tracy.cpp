// Shows a pool's threads and jobs in the Tracy profiler. Give it a number of frames to run for.

#include <tracy/TracyC.h>

#include <offstage/offstage.hpp>
#include <string>
#include <thread>

using namespace std::chrono_literals;

namespace {

thread_local TracyCZoneCtx zone;

void begin_zone(const offstage::RunningJob& job) {
  TracyCZoneN(begun, "job", true);
  TracyCZoneName(begun, job.name.data(), job.name.size());
  TracyCZoneValue(begun, job.id);
  zone = begun;
}

void end_zone(const offstage::RunningJob& /*job*/) { TracyCZoneEnd(zone); }

offstage::Steps<void> bake(offstage::Context& context) {
  while (true) {
    std::this_thread::sleep_for(1ms);
    co_await context.step();
  }
}

}  // namespace

int main(int argc, char** argv) {
  const offstage::ThreadOptions options{
      .name = "game", .on_job_begin = begin_zone, .on_job_end = end_zone};
  offstage::Pool pool{offstage::threads({}, options), {.workers = 1}};

  pool.submit(bake, {.label = "bake lights"});
  const int frames = argc > 1 ? std::stoi(argv[1]) : 5;
  for (int paths = 0; paths < frames;) {
    pool.submit([] { std::this_thread::sleep_for(2ms); }, {.priority = 1, .label = "find path"})
        .then([&](const offstage::Result<void>& found) { paths += found ? 1 : 0; });
    std::this_thread::sleep_for(16ms);
    pool.pump();
    TracyCFrameMark;
  }
}
