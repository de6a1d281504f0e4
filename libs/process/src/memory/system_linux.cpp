#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <map>
#include <mutex>
#include <system_error>

#include "memory/system.hpp"
#include "offstage/detail/pages.hpp"
#include "platform/child.hpp"

namespace offstage::detail::memory {
namespace {

/// Waits on the socket when a worker starts. Its last byte is the version of all that is shared.
constexpr std::uint64_t greeting = 0x4f66'6673'7461'6701;

Stream adopt(int descriptor) {
  try {
    return descriptor >= 0 ? Stream(descriptor) : Stream();
  } catch (const std::system_error&) {
    return {};
  }
}

rlim_t limit_of(auto resource) {
  rlimit limit{};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

Stream make_empty_file(std::size_t bytes_to_come) {
  // Growing past `ulimit -f` raises a signal.
  if (bytes_to_come > limit_of(RLIMIT_FSIZE)) return {};
  return adopt(memfd_create("offstage", MFD_CLOEXEC | MFD_ALLOW_SEALING));
}

Stream sealed(Stream file, int seals) {
  seals |= F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL;
  return fcntl(file.descriptor(), F_ADD_SEALS, seals) == 0 ? std::move(file) : Stream();
}

/// Both ends of a pipe give the same, and a relay has other pipes.
std::uint64_t identity_of(const Stream& input, const Stream& output) {
  struct stat in{};
  struct stat out{};
  fstat(input.descriptor(), &in);
  fstat(output.descriptor(), &out);
  return (std::uint64_t{in.st_ino} << 32U) ^ out.st_ino;
}

/// A child must not be able to write to what its parent later hands over. `fork` is counted, so its
/// child may have the mappings. A bare `clone` cannot be, so its child gets none of them.
struct Forks {
  /// It is never destroyed, since a static Buffer may outlive it.
  static Forks& get() {
    static auto* const forks = new Forks;
    return *forks;
  }

  std::atomic<unsigned> count = 0;
  /// Held across each fork.
  std::mutex mutex;
  std::map<std::byte*, std::size_t> withheld;

 private:
  Forks() {
    pthread_atfork(
        [] {
          get().mutex.lock();
          ++get().count;
          for (const auto& [first, size] : std::exchange(get().withheld, {}))
            madvise(first, size, MADV_DOFORK);
        },
        [] {
          ++get().count;
          get().mutex.unlock();
        },
        [] {
          set_page_source(nullptr);
          get().mutex.unlock();
        });
  }
};

/// A label, and room for one descriptor.
struct FileMessage {
  FileMessage() = default;
  FileMessage(const FileMessage&) = delete;
  FileMessage& operator=(const FileMessage&) = delete;

  std::uint64_t label = 0;
  iovec data{&label, sizeof(label)};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &data,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = CMSG_LEN(sizeof(int))};
};

Stream receive_file(const Stream& socket, std::uint64_t label, int flags) {
  FileMessage file_message;
  while (recvmsg(socket.descriptor(), &file_message.header, flags | MSG_CMSG_CLOEXEC) < 0) {
    if (errno != EINTR) return {};
  }
  const cmsghdr* const rights = CMSG_FIRSTHDR(&file_message.header);
  if (rights == nullptr || rights->cmsg_type != SCM_RIGHTS) return {};
  int descriptor = -1;
  std::memcpy(&descriptor, CMSG_DATA(rights), sizeof(descriptor));
  Stream file = adopt(descriptor);
  return file_message.label == label ? std::move(file) : Stream();
}

}  // namespace

Stream make_file(std::size_t bytes) {
  Stream file = make_empty_file(bytes);
  // A page that could not be had later would raise SIGBUS.
  if (!file || fallocate(file.descriptor(), 0, 0, static_cast<off_t>(bytes)) != 0) return {};
  return sealed(std::move(file), 0);
}

Stream make_read_only_file(std::span<const std::byte> bytes) {
  Stream file = make_empty_file(bytes.size());
  if (!file || write(file.descriptor(), bytes.data(), bytes.size()) != std::ssize(bytes)) return {};
  return sealed(std::move(file), F_SEAL_WRITE);
}

std::size_t size_of(const Stream& file) {
  const int seals = fcntl(file.descriptor(), F_GET_SEALS);
  struct stat status{};
  if (seals < 0 || (seals & F_SEAL_SHRINK) == 0 || fstat(file.descriptor(), &status) != 0) return 0;
  return static_cast<std::size_t>(status.st_size);
}

std::size_t most_files() { return std::min<rlim_t>(limit_of(RLIMIT_NOFILE) / 4, 4096); }

unsigned forks() { return Forks::get().count.load(); }

Mapping::Mapping(const Stream& file, std::size_t size, Use use, std::size_t from) {
  // Before Linux 6.7 a file that is sealed against writing could not be mapped as shared.
  const int kind = use == Use::read_sealed ? MAP_PRIVATE : MAP_SHARED;
  void* const first = mmap(nullptr, size, use < Use::write ? PROT_READ : PROT_READ | PROT_WRITE,
                           use == Use::write_all ? kind | MAP_POPULATE : kind, file.descriptor(),
                           static_cast<off_t>(from));
  if (first == MAP_FAILED) return;
  bytes_ = {static_cast<std::byte*>(first), size};
  if (use < Use::write) return;
  const std::scoped_lock lock(Forks::get().mutex);
  Forks::get().withheld[bytes_.data()] = size;
  madvise(first, size, MADV_DONTFORK);
}

Mapping::~Mapping() {
  if (!*this) return;
  {
    const std::scoped_lock lock(Forks::get().mutex);
    Forks::get().withheld.erase(bytes_.data());
  }
  munmap(bytes_.data(), bytes_.size());
}

FileChannel FileChannel::open(Stream& far_end) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return {};
  FileChannel files(adopt(ends[0]));
  far_end = adopt(ends[1]);
  if (::send(files.socket_.descriptor(), &greeting, sizeof(greeting), MSG_NOSIGNAL) > 0)
    return files;
  return {};
}

bool FileChannel::offer(const Stream& file, const Stream& input, const Stream& output) {
  return restock() && send(file, identity_of(input, output));
}

FileChannel FileChannel::accept(const Stream& input, const Stream& output, Stream& file) {
  // Unless it holds the greeting, that descriptor is the program's own.
  std::uint64_t found = 0;
  recv(Child::extra_descriptor, &found, sizeof(found), MSG_PEEK | MSG_DONTWAIT);
  if (found != greeting) return {};
  FileChannel files{Stream(Child::extra_descriptor)};
  fcntl(Child::extra_descriptor, F_SETFD, FD_CLOEXEC);
  recv(Child::extra_descriptor, &found, sizeof(found), MSG_DONTWAIT);
  file = receive_file(files.socket_, identity_of(input, output), 0);
  return file && files.restock() ? std::move(files) : FileChannel();
}

bool FileChannel::send(const Stream& file, std::uint64_t label) const {
  FileMessage file_message;
  file_message.label = label;
  const cmsghdr rights{
      .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
  const int descriptor = file.descriptor();
  std::memcpy(file_message.control.data(), &rights, sizeof(rights));
  std::memcpy(file_message.control.data() + CMSG_LEN(0), &descriptor, sizeof(descriptor));
  return sendmsg(socket_.descriptor(), &file_message.header, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

Stream FileChannel::receive(std::uint64_t label) {
  reserve_ = {};
  return receive_file(socket_, label, MSG_DONTWAIT);
}

bool FileChannel::restock() {
  if (!reserve_) reserve_ = adopt(fcntl(socket_.descriptor(), F_DUPFD_CLOEXEC, 0));
  return static_cast<bool>(reserve_);
}

}  // namespace offstage::detail::memory
