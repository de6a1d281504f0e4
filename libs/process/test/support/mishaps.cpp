#include "support/mishaps.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <stdexcept>

namespace test {
namespace {

int stream_to_owner() {
  for (int descriptor = STDERR_FILENO + 1; descriptor < 16; ++descriptor) {
    if ((fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY) return descriptor;
  }
  throw std::runtime_error("found no stream");
}

void write_all(int descriptor, std::span<const std::byte> bytes) {
  if (write(descriptor, bytes.data(), bytes.size()) < 0) throw std::runtime_error("cannot write");
}

}  // namespace

int ProcessId::run(Empty /*request*/, Context& /*context*/) { return getpid(); }

int Print::run(Empty /*request*/, Context& /*context*/) {
  std::printf("printf ");
  std::cout << "cout ";
  write_all(STDOUT_FILENO, std::as_bytes(std::span(std::string_view("write "))));
  // NOLINTNEXTLINE(bugprone-command-processor,concurrency-mt-unsafe): its children print too
  if (std::system("echo child") != 0) throw std::runtime_error("cannot echo");
  std::array<char, 16> input{};
  return static_cast<int>(read(STDIN_FILENO, input.data(), input.size()));
}

Empty Mishap::run(const Request& request, Context& context) {
  if (!request.once_file.empty()) {
    if (std::filesystem::exists(request.once_file)) return {};
    Touch::run({request.once_file}, context);
  }
  if (request.how == How::abort) std::abort();
  if (request.how == How::kill) std::raise(SIGKILL);
  if (request.how == How::exit) std::_Exit(3);
  if (request.how == How::write) write_all(stream_to_owner(), as_bytes(std::span(request.bytes)));
  if (request.how == How::hang_up) close(stream_to_owner());
  while (true) pause();
}

offstage::Registry tasks_and_mishaps() {
  offstage::Registry all = offstage::registry<ProcessId, Print, Mishap>();
  if (!all.add(tasks())) throw std::logic_error("two tasks have one name");
  return all;
}

}  // namespace test
