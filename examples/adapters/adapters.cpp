// One pool gives three libraries their threads.

#include <deque>
#include <numeric>
#include <offstage/offstage.hpp>

#include "stand_ins.hpp"

namespace {

class FlatTasks {
 public:
  explicit FlatTasks(offstage::Pool& pool) : pool_(pool) {}

  static void* enqueue(flat::Task* task, int count, int least_range, void* context, void* host) {
    FlatTasks& self = *static_cast<FlatTasks*>(host);
    if (self.spare_.empty()) self.spare_.push_back(&self.groups_.emplace_back(self.pool_));
    offstage::TaskGroup* const group = self.spare_.back();
    self.spare_.pop_back();
    group->run([=, &pool = self.pool_] {
      const auto body = [&](int begin, int end) { task(begin, end, pool.worker_index(), context); };
      pool.parallel_for(count, body, least_range);
    });
    return group;
  }

  static void finish(void* handle, void* host) {
    auto* const group = static_cast<offstage::TaskGroup*>(handle);
    group->wait();
    static_cast<FlatTasks*>(host)->spare_.push_back(group);
  }

 private:
  offstage::Pool& pool_;
  std::deque<offstage::TaskGroup> groups_;
  std::vector<offstage::TaskGroup*> spare_;
};

class SolidJobs final : public solid::JobSystem {
 public:
  explicit SolidJobs(offstage::Pool& pool) : pool_(pool) {}

  int max_concurrency() const override { return pool_.worker_count() + 1; }
  void queue_job(std::shared_ptr<solid::Job> job) override {
    pool_.post([job = std::move(job)] { job->execute(); }, {.priority = 1000, .label = "physics"});
  }

 private:
  offstage::Pool& pool_;
};

class GlobeTasks final : public globe::TaskProcessor {
 public:
  explicit GlobeTasks(offstage::Pool& pool) : pool_(pool.submitter()) {}

  void start_task(std::function<void()> task) override { pool_.post(std::move(task)); }

 private:
  offstage::Submitter pool_;
};

}  // namespace

int main() {
  offstage::Pool pool{offstage::threads({}), {.workers = 3}};

  FlatTasks flat_tasks(pool);
  flat::World world{pool.worker_count() + 1, FlatTasks::enqueue, FlatTasks::finish, &flat_tasks};
  SolidJobs solid_jobs(pool);
  GlobeTasks globe_tasks(pool);

  std::atomic<int> tiles = 0;
  globe::load(globe_tasks, 5, tiles);
  int moved = 0;
  for (int frame = 0; frame < 100; ++frame) {
    world.step();
    moved += solid_jobs.update();
  }
  pool.drain();

  const int contacts = std::reduce(world.contacts.begin(), world.contacts.end());
  return contacts == 100'000 && moved == 400 && tiles == 341 ? 0 : 1;
}
