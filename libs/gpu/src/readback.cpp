#include "offstage/gpu/readback.hpp"

#include <algorithm>
#include <atomic>

#include "device_state.hpp"
#include "jobs.hpp"
#include "region.hpp"

namespace offstage::gpu {
namespace {

using Bytes = std::span<const std::byte>;

/// It is the only kind that is ever mapped, and nothing outside this file can submit it.
Buffer make_staging(const Device& device, std::uint64_t size) {
  const WGPUBufferDescriptor descriptor{.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                        .size = size};
  return Buffer(wgpuDeviceCreateBuffer(device.raw(), &descriptor));
}

/// `unpack` runs off the owning thread where there is another.
template <class T>
Job<T> read(const Device& device, std::uint64_t size,
            const std::function<void(WGPUCommandEncoder, WGPUBuffer)>& copy,
            std::function<T(Bytes)> unpack) {
  if (size > device.limits().maxBufferSize) {
    return ready_job<T>(device.inbox(), failure("that is too much to read at once"));
  }
  Job<T> job;
  const auto promise = std::make_shared<Promise<T>>(device.inbox(), job);
  Job<void> checked = device.check([&] {
    const Buffer staging = make_staging(device, size);
    Commands commands(device);
    copy(commands.raw(), staging);
    commands.submit();
    device.detail_state().backend.map(
        staging, size, detail::Backend::AfterRead::discard,
        [promise, unpack = std::move(unpack)](const Result<Bytes>& bytes) {
          if (!promise->canceled()) promise->settle(bytes.transform(unpack));
        });
  });
  return detail::unless_failed(device.inbox(), std::move(checked), std::move(job));
}

}  // namespace

Job<std::vector<std::byte>> read_buffer(const Device& device, const Buffer& buffer,
                                        std::uint64_t offset, std::uint64_t size) {
  using Vector = std::vector<std::byte>;
  const std::uint64_t end = buffer ? wgpuBufferGetSize(buffer) : 0;
  if (offset >= end || size > end - offset) {
    return ready_job<Vector>(device.inbox(), failure("a read lies outside its buffer"));
  }
  if (size == 0) size = end - offset;
  return read<Vector>(
      device, size,
      [&](WGPUCommandEncoder encoder, WGPUBuffer staging) {
        wgpuCommandEncoderCopyBufferToBuffer(encoder, buffer, offset, staging, 0, size);
      },
      [](Bytes bytes) { return Vector(bytes.begin(), bytes.end()); });
}

Job<Image> read_texture(const Device& device, const Texture& texture, const Region& region) {
  const auto from = detail::locate(device, texture, region);
  if (!from) return ready_job<Image>(device.inbox(), std::unexpected(from.error()));
  const std::uint32_t pitch = (from->row_bytes + 255) / 256 * 256;
  return read<Image>(
      device, std::uint64_t{pitch} * from->rows,
      [&](WGPUCommandEncoder encoder, WGPUBuffer staging) {
        const detail::BufferCopy to{.layout = {.bytesPerRow = pitch, .rowsPerImage = from->rows},
                                    .buffer = staging};
        wgpuCommandEncoderCopyTextureToBuffer(encoder, &from->place, &to, &from->size);
      },
      [from = *from, pitch](Bytes bytes) {
        Image image{from.size.width, from.size.height, from.format};
        image.texels.reserve(from.bytes());
        for (; !bytes.empty(); bytes = bytes.subspan(pitch)) {
          image.texels.insert(image.texels.end(), bytes.begin(), bytes.begin() + from.row_bytes);
        }
        return image;
      });
}

struct Reader::Staging {
  ~Staging() {
    if (buffer) wgpuBufferDestroy(buffer);
  }

  Buffer buffer;
  bool is_mapped = false;
  /// From a read until its bytes are given back, on any thread.
  std::atomic<bool> is_taken = false;
};

Job<LentBytes> Reader::read(Commands& commands, const Buffer& buffer, std::uint64_t size) {
  const auto refuse = [&](const auto& error) {
    return ready_job<LentBytes>(device_.inbox(), error);
  };
  if (device_.lost()) return refuse(device_.detail_state().reports->lost_failure());
  if (commands.device().raw() != device_.raw()) {
    return refuse(failure("the commands are another device's"));
  }
  if (capacity_ > device_.limits().maxBufferSize) {
    return refuse(failure("that is too much to read at once"));
  }
  const std::uint64_t most = buffer ? std::min(capacity_, wgpuBufferGetSize(buffer)) : 0;
  if (size == 0 || size % 4 != 0 || size > most) {
    return refuse(failure("a read must be of whole words, within its buffer and the capacity"));
  }
  const auto spare = std::ranges::find_if(stagings_, [](auto& each) { return !each->is_taken; });
  const auto staging =
      spare != stagings_.end() ? *spare : stagings_.emplace_back(std::make_shared<Staging>());
  staging->is_taken = true;
  const std::shared_ptr<Staging> loan(staging.get(),
                                      [staging](Staging*) { staging->is_taken = false; });

  Job<LentBytes> job;
  const auto promise = std::make_shared<Promise<LentBytes>>(device_.inbox(), job);
  Job<void> checked = device_.check([&] {
    if (!staging->buffer) staging->buffer = make_staging(device_, capacity_);
    if (std::exchange(staging->is_mapped, false)) wgpuBufferUnmap(staging->buffer);
    wgpuCommandEncoderCopyBufferToBuffer(commands.raw(), buffer, 0, staging->buffer, 0, size);
    commands.submit();
    device_.detail_state().backend.map(
        staging->buffer, size, detail::Backend::AfterRead::keep,
        [promise, loan](const Result<Bytes>& bytes) {
          loan->is_mapped = bytes.has_value();
          promise->settle(bytes.transform([&](Bytes each) { return LentBytes{each, loan}; }));
        });
  });
  return detail::unless_failed(device_.inbox(), std::move(checked), std::move(job));
}

}  // namespace offstage::gpu
