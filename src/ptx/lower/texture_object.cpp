#include "ptx/lower/texture_object.hpp"

namespace pitchwise::ptx {

Value TextureObject::member(std::size_t offset, unsigned width) const {
  return ir_.resize(
      ir_.call_invariant("i64", reinterpret_cast<std::uintptr_t>(&services::texture_member),
                         {handle_, constant(32, is_surface_ ? 1 : 0), constant(32, offset),
                          constant(32, width / 8)}),
      width);
}

Geometry take_geometry(InstructionContext& ctx) {
  const std::size_t position = ctx.take_one("1d 2d 3d a1d a2d");
  return {static_cast<std::uint8_t>((position % 3) + 1), position >= 3};
}

Operands object_and_coordinates(InstructionContext& ctx, std::size_t operand, Geometry geometry) {
  const Operand& given = ctx[operand];
  const std::size_t first = geometry.is_layered ? 2 : 1;
  const std::size_t least = first + geometry.axes;
  // Three coordinates are written as four.
  if (!given.bracketed || given.kind != Operand::Kind::vector ||
      given.items.size() != least + (least == 4 ? 1 : 0)) {
    ctx.refuse(given.location,
               fmt::format("an object and {} coordinates in brackets are needed here",
                           least == 4 ? 4 : least - 1));
  }
  Operands all(5, Expansion::number(0));
  all[0] = given.items[0];
  std::copy_n(&given.items[first], geometry.axes, &all[1]);
  if (geometry.is_layered) all[4] = given.items[1];
  return all;
}

void query_object(InstructionContext& ctx) {
  const bool is_surface = ctx.instruction.opcode == "suq";
  const std::size_t asked =
      ctx.take_one(is_surface ? "width height depth array_size"
                              : "width height depth array_size normalized_coords");
  ctx.take_type("b32");
  ctx.expect_operands(2);
  Operand handle = ctx[1];
  handle.bracketed = false;
  const TextureObject object(ctx.ir, ctx.read(handle, b64), is_surface);
  ctx.write(b32, asked < 4 ? object.extent(std::min<std::size_t>(asked, 2))
                           : object.word(offsetof(base::Texture, has_normalised_coordinates)));
}

}  // namespace pitchwise::ptx
