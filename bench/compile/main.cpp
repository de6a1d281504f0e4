// What it costs to include Offstage.

#include <sys/resource.h>

#include <string>
#include <vector>

#include "command.hpp"
#include "figures.hpp"

namespace {

using namespace bench;

/// User and system time, of the child processes that have ended.
double children_cpu_seconds() {
  rusage usage{};
  expect(getrusage(RUSAGE_CHILDREN, &usage) == 0, "getrusage failed");
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
  };
  return seconds(usage.ru_utime) + seconds(usage.ru_stime);
}

double seconds_to_compile(const std::string& flags) {
  std::vector<double> samples;
  for (int round = 0; round < 5; ++round) {
    const double before = children_cpu_seconds();
    output_of(COMPILE_LAMBDA " -o /dev/null " + flags);
    samples.push_back(children_cpu_seconds() - before);
  }
  return median(samples);
}

}  // namespace

int main(int argc, char** argv) {
  Figures figures(argc, argv);
  figures.add("compileLambdaO0Seconds", seconds_to_compile("-O0"),
              "CPU time to compile a file that only submits a lambda, at -O0; median of five");
  figures.add("compileLambdaO2Seconds", seconds_to_compile("-O2"), "the same at -O2");
  figures.print();
}
