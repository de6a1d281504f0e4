#include "offstage/detail/wire/writer.hpp"

#include <msgpack/pack.hpp>
#include <utility>

namespace offstage::detail {
namespace {

using Packer = msgpack::packer<Writer>;

/// A length that does not fit belongs to a message that is refused for its size.
std::uint32_t length(std::size_t count) { return static_cast<std::uint32_t>(count); }

}  // namespace

void Writer::nil() { Packer(*this).pack_nil(); }

void Writer::boolean(bool value) {
  if (value) {
    Packer(*this).pack_true();
  } else {
    Packer(*this).pack_false();
  }
}

void Writer::integer(std::uint64_t value) { Packer(*this).pack_uint64(value); }
void Writer::integer(std::int64_t value) { Packer(*this).pack_int64(value); }
void Writer::real(float value) { Packer(*this).pack_float(value); }
void Writer::real(double value) { Packer(*this).pack_double(value); }
void Writer::array(std::size_t count) { Packer(*this).pack_array(length(count)); }
void Writer::map(std::size_t count) { Packer(*this).pack_map(length(count)); }

void Writer::string(std::string_view text) {
  Packer(*this).pack_str(length(text.size()));
  write(text.data(), text.size());
}

void Writer::binary(std::span<const std::byte> bytes) {
  Packer(*this).pack_bin(length(bytes.size()));
  encoded(bytes);
}

void Writer::extension(Extension type, std::uint64_t number) {
  Packer(*this).pack_ext(size_of(type), static_cast<std::int8_t>(type));
  for (std::size_t i = size_of(type); i > 0; --i) {
    bytes_.push_back(static_cast<std::byte>(number >> (8 * (i - 1))));
  }
}

void Writer::encoded(std::span<const std::byte> bytes) {
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

void Writer::write(const char* bytes, std::size_t count) {
  if (count == 1) {
    bytes_.push_back(static_cast<std::byte>(*bytes));
  } else {
    encoded(std::as_bytes(std::span(bytes, count)));
  }
}

}  // namespace offstage::detail
