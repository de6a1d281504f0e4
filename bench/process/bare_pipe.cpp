#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <span>
#include <system_error>
#include <thread>

#include "figures.hpp"
#include "peers.hpp"

namespace bench {
namespace {

struct Pipe {
  explicit Pipe(std::size_t bytes) {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0 || fcntl(ends[0], F_SETPIPE_SZ, static_cast<int>(bytes)) < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
    }
    from = ends[0];
    to = ends[1];
  }

  int from;
  int to;
};

/// `move` is `read` or `write`. False at the end of the stream.
bool whole(auto move, int descriptor, std::span<std::byte> buffer) {
  while (!buffer.empty()) {
    const ssize_t count = move(descriptor, buffer.data(), buffer.size());
    if (count <= 0) return false;
    buffer = buffer.subspan(count);
  }
  return true;
}

}  // namespace

double bare_pipe_buffers_per_second(std::size_t pipe_bytes) {
  const Pipe there(pipe_bytes);
  const Pipe back(pipe_bytes);
  std::vector<std::byte> received(buffer_bytes);
  const pid_t child = fork();
  if (child == 0) {
    close(there.to);
    while (whole(read, there.from, received) && whole(write, back.to, received)) {
    }
    _exit(0);
  }
  close(there.from);
  close(back.to);

  const std::vector<std::byte> pattern(buffer_bytes, std::byte{1});
  const auto start = Clock::now();
  const std::jthread sender([&, sent = pattern]() mutable {
    while (seconds_since(start) < round_seconds && whole(write, there.to, sent)) {
    }
    close(there.to);
  });
  int buffers = 0;
  while (whole(read, back.from, received)) ++buffers;
  const double seconds = seconds_since(start);
  close(back.from);
  waitpid(child, nullptr, 0);
  if (received != pattern) throw std::runtime_error("the pipe gave back something else");
  return buffers / seconds;
}

}  // namespace bench
