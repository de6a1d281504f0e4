#pragma once

#include <utility>

#include "offstage/gpu/detail/target.hpp"

namespace offstage::gpu {

/// One reference to a WebGPU object, or none. It converts to the plain handle, for webgpu.h.
template <class Raw, void (*Retain)(Raw), void (*Release)(Raw)>
class Ref {
 public:
  Ref() = default;
  /// Adopts a reference.
  explicit Ref(Raw raw) noexcept : raw_(raw) {}
  Ref(const Ref& other) noexcept : raw_(other.raw_) {
    if (raw_ != nullptr) Retain(raw_);
  }
  Ref(Ref&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~Ref() {
    if (raw_ != nullptr) detail::release_raw<Release>(raw_);
  }

  operator Raw() const noexcept { return raw_; }

 private:
  Raw raw_ = nullptr;
};

#define OFFSTAGE_DETAIL_REF(Type) Ref<WGPU##Type, OFFSTAGE_DETAIL_RETAIN(Type), wgpu##Type##Release>

using BindGroup = OFFSTAGE_DETAIL_REF(BindGroup);
using Buffer = OFFSTAGE_DETAIL_REF(Buffer);
using CommandEncoder = OFFSTAGE_DETAIL_REF(CommandEncoder);
using QuerySet = OFFSTAGE_DETAIL_REF(QuerySet);
using RenderBundle = OFFSTAGE_DETAIL_REF(RenderBundle);
using Sampler = OFFSTAGE_DETAIL_REF(Sampler);
using Texture = OFFSTAGE_DETAIL_REF(Texture);
using TextureView = OFFSTAGE_DETAIL_REF(TextureView);

}  // namespace offstage::gpu
