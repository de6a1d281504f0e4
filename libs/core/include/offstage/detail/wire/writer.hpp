#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace offstage::detail {

/// The MessagePack extension types. Each holds one big-endian number.
enum class Extension : std::int8_t {
  attachment = 1,  ///< 4 bytes: an index into the message's attachments
  shared = 2,      ///< 8 bytes: an id in the receiver's cache
};

constexpr std::size_t size_of(Extension extension) {
  return extension == Extension::attachment ? 4 : 8;
}

/// Appends MessagePack to a vector. Integers and lengths take their shortest form.
class Writer {
 public:
  explicit Writer(std::vector<std::byte>& bytes) : bytes_(bytes) {}

  void nil();
  void boolean(bool value);
  void integer(std::uint64_t value);
  void integer(std::int64_t value);
  void real(float value);
  void real(double value);
  void string(std::string_view text);
  void binary(std::span<const std::byte> bytes);
  void extension(Extension type, std::uint64_t number);
  /// Follow it with `count` values.
  void array(std::size_t count);
  /// Follow it with `count` keys and values, in turns.
  void map(std::size_t count);
  /// Bytes that are MessagePack already.
  void encoded(std::span<const std::byte> bytes);

  /// For msgpack::packer.
  void write(const char* bytes, std::size_t count);

 private:
  std::vector<std::byte>& bytes_;
};

}  // namespace offstage::detail
