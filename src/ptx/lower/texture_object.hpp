// What instructions on textures and on surfaces have in common.
#pragma once

#include <cstddef>

#include "base/texture.hpp"
#include "ptx/lower/expansion.hpp"

namespace pitchwise::ptx {

/// Reads the members of the base::Texture behind a handle. Where the handle is the same in all
/// threads, LLVM does so once for the block.
class TextureObject {
 public:
  TextureObject(Ir& ir, Value handle, bool is_surface)
      : ir_(ir), handle_(std::move(handle)), is_surface_(is_surface) {}

  [[nodiscard]] Value word(std::size_t offset, std::size_t index = 0) const {
    return member(offset + (4 * index), 32);
  }
  [[nodiscard]] Value flag(std::size_t offset) const { return ir_.compare("ne", word(offset), 0); }
  /// 0 if the handle is not live.
  [[nodiscard]] Value start() const { return member(offsetof(base::Texture, start), 64); }
  [[nodiscard]] Value stride(std::size_t axis) const {
    return member(offsetof(base::Texture, strides) + (8 * axis), 64);
  }
  [[nodiscard]] Value extent(std::size_t axis) const {
    return word(offsetof(base::Texture, extent), axis);
  }
  /// The bytes from the start to a row, slice or layer whose index is not negative.
  [[nodiscard]] Value offset_along(std::size_t axis, const Value& index) const {
    return ir_.op("mul", ir_.resize(index, 64), stride(axis));
  }

 private:
  [[nodiscard]] Value member(std::size_t offset, unsigned width) const;

  Ir& ir_;
  Value handle_;
  bool is_surface_;
};

struct Geometry {
  /// Without the layer, which goes along the third axis.
  std::uint8_t axes;
  bool is_layered;
};

Geometry take_geometry(InstructionContext& ctx);

/// Turns `[handle, {coordinates}]` into five operands: the handle, x, y, z, and the layer. Those
/// that the geometry lacks are 0.
Operands object_and_coordinates(InstructionContext& ctx, std::size_t operand, Geometry geometry);

/// txq and suq
void query_object(InstructionContext& ctx);

}  // namespace pitchwise::ptx
