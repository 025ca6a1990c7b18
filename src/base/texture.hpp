// Texture and surface objects, as kernels find them by their handles.
#pragma once

#include <array>
#include <cstdint>

namespace pitchwise::base {

/// The defaults are what a kernel gets for a handle that is not live. Compiled code reads members
/// by their offsets, so those that say yes or no have 32 bits too.
struct Texture {
  /// The vendors' numbers.
  enum AddressMode : std::uint32_t { wrap, clamp, mirror, border };
  enum Content : std::uint32_t { unsigned_integer, signed_integer, half, single };

  std::uint64_t start = 0;
  /// The bytes from one element, one row, and one slice or layer to the next.
  std::array<std::uint64_t, 3> strides{};
  /// At least 1.
  std::array<std::uint32_t, 3> extent{1, 1, 1};
  std::array<AddressMode, 3> address_modes{clamp, clamp, clamp};
  Content content = single;
  std::uint32_t channel_bytes = 4;
  std::uint32_t channels = 1;
  /// Whether integers are read as fractions of their greatest value.
  std::uint32_t reads_normalised = 0;
  std::uint32_t has_normalised_coordinates = 0;
  std::uint32_t filters_linearly = 0;
  std::array<float, 4> border_colour{};
  std::uint32_t is_surface = 0;
};

/// Keeps a texture within reach of kernels. Only one thread at a time may make one, but any may
/// destroy it.
class BoundTexture {
 public:
  /// Throws Error if there are too many.
  explicit BoundTexture(const Texture& texture);
  ~BoundTexture();
  BoundTexture(const BoundTexture&) = delete;
  BoundTexture& operator=(const BoundTexture&) = delete;

  /// Counts from 1, and is never used again.
  [[nodiscard]] std::uint64_t handle() const { return handle_; }

  /// Any thread may ask, with any number.
  static const Texture& find(std::uint64_t handle, bool is_surface);

 private:
  Texture texture_;
  std::uint64_t handle_ = 0;
};

}  // namespace pitchwise::base
