// Work that has to end within the frame: a loop, a sum, and a recursive sort inside a job.

#include <algorithm>
#include <functional>
#include <offstage/offstage.hpp>
#include <span>
#include <vector>

namespace {

struct Particle {
  float height = 0;
  float speed = 0;
};

void sort_in_parallel(const offstage::ForkJoin& workers, std::span<float> numbers) {
  if (numbers.size() < 1000) return void(std::ranges::sort(numbers));
  const std::size_t half = numbers.size() / 2;
  std::ranges::nth_element(numbers, numbers.subspan(half).begin());
  offstage::TaskGroup group(workers);
  group.run([&] { sort_in_parallel(workers, numbers.first(half)); });
  sort_in_parallel(workers, numbers.subspan(half));
  group.wait();
}

}  // namespace

int main() {
  offstage::Pool pool{offstage::threads({})};
  std::vector<Particle> particles(100'000, {.speed = 2});

  pool.parallel_for(particles.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) particles[i].height += particles[i].speed / 4;
  });

  const auto heights = [&](std::size_t begin, std::size_t end) {
    double sum = 0;
    for (std::size_t i = begin; i < end; ++i) sum += particles[i].height;
    return sum;
  };
  const double total = pool.parallel_reduce(particles.size(), 0.0, heights, std::plus());

  std::vector<float> depths(20'000);
  std::ranges::generate(depths, [next = 0]() mutable { return static_cast<float>(--next); });
  auto job = pool.submit([&](offstage::Context& context) { sort_in_parallel(context, depths); });

  return job.get() && std::ranges::is_sorted(depths) && total == 50'000 ? 0 : 1;
}
