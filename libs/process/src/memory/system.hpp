#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>

#include "platform/stream.hpp"

/// What sharing memory needs of the operating system. Any of it may be refused, and whatever
/// would have been shared is then copied. So a refusal gives an empty value, and throws nothing.
namespace offstage::detail::memory {

/// Memory with no name, whose size nobody can change. It goes with its last descriptor or mapping.
Stream make_file(std::size_t bytes);
/// The same, holding these bytes, which nobody can change either.
Stream make_read_only_file(std::span<const std::byte> bytes);
/// 0 unless it is such a file, so that reading it can raise no signal.
std::size_t size_of(const Stream& file);

/// How many of the process's descriptors such files may take.
std::size_t most_files();
/// How often this process has forked. A child goes on sharing what was mapped at the time, and
/// allocates its own Buffers on the heap.
unsigned forks();

class Mapping {
 public:
  enum class Use : std::uint8_t {
    read_sealed,  ///< of a file that nobody can write
    read,
    write,
    write_all,  ///< maps every page at once, which is quicker than a fault for each
  };

  Mapping() = default;
  /// `from` is a multiple of 64 KiB. It lasts after the file is closed.
  Mapping(const Stream& file, std::size_t size, Use use, std::size_t from = 0);
  Mapping(Mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  Mapping& operator=(Mapping other) noexcept {
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~Mapping();

  explicit operator bool() const { return !bytes_.empty(); }
  std::span<std::byte> bytes() const { return bytes_; }

 private:
  std::span<std::byte> bytes_;
};

/// Carries files between an owner and a worker. One thread may send while another receives.
class FileChannel {
 public:
  FileChannel() = default;
  explicit FileChannel(Stream socket) : socket_(std::move(socket)) {}

  /// For an owner. The worker is to inherit `far_end`.
  static FileChannel open(Stream& far_end);
  /// Offers the file to the worker, if these are the far ends of its standard input and output.
  bool offer(const Stream& file, const Stream& input, const Stream& output);
  /// For a worker, with its standard streams. It is empty unless it was made an offer, and then
  /// `file` is set. It blocks for as long as its owner takes to make that.
  static FileChannel accept(const Stream& input, const Stream& output, Stream& file);

  explicit operator bool() const { return static_cast<bool>(socket_); }

  // These never block.
  bool send(const Stream& file, std::uint64_t label) const;
  /// Empty unless the next file has that label. Call `restock` after it.
  Stream receive(std::uint64_t label);
  /// Sets a descriptor aside for the next file, which would be lost if the process had none left.
  /// If this fails, close the last one and call it again.
  bool restock();

 private:
  Stream socket_;
  Stream reserve_;
};

}  // namespace offstage::detail::memory
