#include "base/texture.hpp"

#include <atomic>

#include "base/error.hpp"

namespace pitchwise::base {
namespace {

constexpr std::size_t most_textures = std::size_t{1} << 20;

std::atomic_ref<const BoundTexture*> slot_of(std::uint64_t handle) {
  static constinit std::array<const BoundTexture*, most_textures> slots{};
  return std::atomic_ref(slots[handle % most_textures]);
}

}  // namespace

BoundTexture::BoundTexture(const Texture& texture) : texture_(texture) {
  static constinit std::uint64_t last_handle = 0;
  for (std::size_t tries = 0; slot_of(++last_handle).load() != nullptr; ++tries) {
    if (tries == most_textures)
      fail(ErrorCode::out_of_memory, "there are {} texture and surface objects already",
           most_textures);
  }
  handle_ = last_handle;
  slot_of(handle_) = this;
}

BoundTexture::~BoundTexture() { slot_of(handle_) = nullptr; }

const Texture& BoundTexture::find(std::uint64_t handle, bool is_surface) {
  static constexpr Texture none;
  const BoundTexture* bound = slot_of(handle).load(std::memory_order_acquire);
  const bool is_live = bound != nullptr && bound->handle_ == handle &&
                       (bound->texture_.is_surface != 0) == is_surface;
  return is_live ? bound->texture_ : none;
}

}  // namespace pitchwise::base
