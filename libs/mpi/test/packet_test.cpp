#include "packet.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

namespace offstage::mpi {
namespace {

TEST(MpiPacket, IsRefusedIfItsKindOrItsSizeCannotBe) {
  std::vector<std::byte> head = pack({.kind = Kind::gone}).head;
  EXPECT_EQ(Unpacker(head).finish(1).kind, Kind::gone);
  head.back() = std::byte{0x41};  // Just over 1 GiB.
  EXPECT_THROW(Unpacker{head}, std::runtime_error);
  head.back() = std::byte{0};
  head.front() = std::byte{7};
  EXPECT_THROW(Unpacker{head}, std::runtime_error);
}

}  // namespace
}  // namespace offstage::mpi
