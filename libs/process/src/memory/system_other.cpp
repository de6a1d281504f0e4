// Without Linux's sealed files a worker could shrink one under its owner, so none is made.

#include "memory/system.hpp"

namespace offstage::detail::memory {

// NOLINTBEGIN(readability-convert-member-functions-to-static): as the header has them
Stream make_file(std::size_t /*bytes*/) { return {}; }
Stream make_read_only_file(std::span<const std::byte> /*bytes*/) { return {}; }
std::size_t size_of(const Stream& /*file*/) { return 0; }
std::size_t most_files() { return 0; }
unsigned forks() { return 0; }

Mapping::Mapping(const Stream& /*file*/, std::size_t /*size*/, Use /*use*/, std::size_t /*from*/) {}
Mapping::~Mapping() { bytes_ = {}; }

FileChannel FileChannel::open(Stream& /*far_end*/) { return {}; }
bool FileChannel::offer(const Stream& /*file*/, const Stream& /*input*/, const Stream& /*output*/) {
  return false;
}
FileChannel FileChannel::accept(const Stream& /*input*/, const Stream& /*output*/,
                                Stream& /*file*/) {
  return {};
}
bool FileChannel::send(const Stream& /*file*/, std::uint64_t /*label*/) const { return false; }
Stream FileChannel::receive(std::uint64_t /*label*/) { return {}; }
bool FileChannel::restock() { return false; }
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace offstage::detail::memory
