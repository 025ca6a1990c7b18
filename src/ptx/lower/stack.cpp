// alloca, stacksave and stackrestore. Frames grow up from the start of a thread's local memory, and
// alloca takes from its end.
#include "ptx/lower/instrumentation.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

Type take_pointer_type(InstructionContext& ctx, std::size_t least, std::size_t most) {
  const Type type = ctx.take_type("u32 u64");
  ctx.expect_operands(least, most);
  ctx.traits.pure = false;
  ctx.traits.is_varying = ctx.traits.stays_scalar = ctx.traits.moves_stack_limit = true;
  return type;
}

void allocate(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  ctx.take("local");
  const Type type = take_pointer_type(ctx, 2, 3);
  // clang writes 0 for the default.
  const std::uint64_t alignment = ctx.operand_count() == 3 && ctx[2].value != 0 ? ctx[2].value : 8;
  if (ctx.operand_count() == 3 && (ctx[2].kind != Operand::Kind::integer ||
                                   !std::has_single_bit(alignment) || alignment > max_alignment))
    ctx.refuse(
        ctx[2].location,
        fmt::format("the alignment must be a constant power of two up to {}", max_alignment));
  const Value size = ir.resize(ctx.read(1, type), 64);
  const Value limit = predefined::stack_limit(ir);
  // It is the generic address that must be aligned.
  const Value unaligned = ir.intrinsic("usub.sat", {limit, size});
  const Value excess =
      ir.op("and", ir.op("add", ir.bits(predefined::pointer("%stack")), unaligned), alignment - 1);
  const Value start = ir.intrinsic("usub.sat", {unaligned, excess});
  ir.when(ir.compare("ult", start, predefined::callee_frame()),
          [&] { ctx.stop(Cause::stack_overflow); });
  predefined::set_stack_limit(ir, start);
  if (ctx.codegen.watch != nullptr) mark_unwritten(ir, *ctx.codegen.watch, start, size);
  ctx.write(type, ir.resize(start, type.width));
}

void save_stack(InstructionContext& ctx) {
  const Type type = take_pointer_type(ctx, 1, 1);
  ctx.write(type, ctx.ir.resize(predefined::stack_limit(ctx.ir), type.width));
}

void restore_stack(InstructionContext& ctx) {
  const Type type = take_pointer_type(ctx, 1, 1);
  predefined::set_stack_limit(
      ctx.ir,
      ctx.ir.intrinsic("umin", {ctx.ir.resize(ctx.read(0, type), 64), {"i64", "%stack_bytes"}}));
}

}  // namespace

Opcodes stack_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>(
      {{"alloca", allocate}, {"stacksave", save_stack}, {"stackrestore", restore_stack}});
  return opcodes;
}

}  // namespace pitchwise::ptx
