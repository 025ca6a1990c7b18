// suld, sust and sured. Each becomes an ordinary access to global memory, at an address that a
// pseudo-instruction finds.
#include "ptx/lower/opcodes.hpp"
#include "ptx/lower/texture_object.hpp"

namespace pitchwise::ptx {
namespace {

constexpr std::string_view surface_opcode = "(surface)";

// In the order of the modifiers.
enum class Boundary : std::uint8_t { trap, clamp, zero };

// address|is_inside, the size of the access, a Boundary, and then the handle, x, y and z.
void locate_in_surface(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const std::uint64_t bytes = ctx[1].value;
  const auto boundary = static_cast<Boundary>(ctx[2].value);
  const TextureObject object(ir, ctx.read(3, b64), true);
  ir.when(ir.compare("eq", object.start(), 0), [&] { ctx.stop(Cause::invalid_texture); });

  Value address = object.start();
  Value is_inside = constant(1, 1);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    Value index = ctx.read(4 + axis, s32);
    Value last = ir.op("sub", object.extent(axis), 1);
    if (axis == 0) {
      const Value row = ir.op("mul", object.extent(0), ir.resize(object.stride(0), 32));
      last = ir.op("and", ir.op("sub", row, bytes), 0 - bytes);
    }
    if (boundary == Boundary::clamp)
      index = ir.intrinsic("smax", {ir.intrinsic("smin", {index, last}), 0});
    is_inside = ir.op("and", is_inside,
                      ir.op("and", ir.compare("sge", index, 0), ir.compare("sle", index, last)));
    address =
        ir.op("add", address, axis == 0 ? ir.resize(index, 64) : object.offset_along(axis, index));
  }
  if (boundary == Boundary::trap)
    ir.when(ir.invert(is_inside), [&] { ctx.stop(Cause::outside_surface); });
  ctx.write_with_flag(b64, address, is_inside);
}

}  // namespace

void expand_surface_access(Expansion& out) {
  InstructionContext& ctx = out.ctx;
  const bool loads = ctx.instruction.opcode == "suld";
  const bool reduces = ctx.instruction.opcode == "sured";
  ctx.take_one("b");
  std::string name = loads ? "ld.global" : "st.global";
  if (reduces) {
    constexpr std::array operations{"add", "min", "max", "and", "or"};
    name = fmt::format("red.global.{}", operations.at(ctx.take_one("add min max and or")));
  } else {
    ctx.take_any(loads ? "ca cg cs cv" : "wb cg cs wt");
  }
  const Geometry geometry = take_geometry(ctx);
  const unsigned count = reduces ? 1 : ctx.take_vector();
  const Type type = ctx.take_type(reduces ? "u32 u64 s32 s64 b32" : "b8 b16 b32 b64");
  const unsigned bytes = count * type.bytes();
  if (bytes > 16) ctx.refuse("it moves at most 16 bytes, not {}", bytes);
  const std::size_t boundary = ctx.take_one("trap clamp zero");
  ctx.expect_operands(2);
  name += fmt::format("{}.{}", count > 1 ? fmt::format(".v{}", count) : "", name_of(type));

  const Operands given = object_and_coordinates(ctx, loads ? 1 : 0, geometry);
  const Operand address = out.temporary(b64);
  const Operand is_inside = out.temporary(pred);
  out.emit(std::string(surface_opcode),
           {{.kind = Operand::Kind::pair, .items = {address, is_inside}},
            Expansion::number(bytes),
            Expansion::number(boundary),
            given[0],
            given[1],
            given[2],
            given[geometry.is_layered ? 4 : 3]});
  if (!loads) return out.emit(name, {Expansion::at(address), ctx[1]}, is_inside);
  for (const Operand& result : ctx.elements(0, count)) {
    if (result.kind != Operand::Kind::reg) continue;
    out.emit(fmt::format("{}.b{}", copy_opcode, ctx.function.registers[result.index].width),
             {result, Expansion::number(0)});
  }
  out.emit(name, {ctx[0], Expansion::at(address)}, is_inside);
}

Opcodes surface_opcodes() {
  static constexpr auto opcodes =
      std::to_array<Opcode>({{surface_opcode, locate_in_surface}, {"suq", query_object}});
  return opcodes;
}

}  // namespace pitchwise::ptx
