// Special registers.
#include <cstddef>

#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

Value member(InstructionContext& ctx, std::size_t offset) {
  return predefined::info(ctx.ir, "i32", offset);
}

std::optional<Value> coordinate(InstructionContext& ctx, std::string_view name, Index axis) {
  const auto along = [&](std::size_t offset, std::uint32_t fourth) {
    return axis < 3 ? member(ctx, offset + (axis * sizeof(std::uint32_t))) : constant(32, fourth);
  };
  const auto& block = ctx.codegen.block;
  if (name == "%tid") {
    ctx.traits.is_varying = true;
    return axis < 3 ? Value("i32", {'%', "xyz"[axis]}) : constant(32, 0);
  }
  if (name == "%ntid" && block && axis < 3) return constant(32, (*block)[axis]);
  if (name == "%ntid") return along(offsetof(BlockInfo, block), 0);
  if (name == "%ctaid") return along(offsetof(BlockInfo, index), 0);
  if (name == "%nctaid") return along(offsetof(BlockInfo, grid), 0);
  return std::nullopt;
}

std::optional<Value> of_thread(InstructionContext& ctx, std::string_view name) {
  Ir& ir = ctx.ir;
  if (name == "%warpid") return ir.op("udiv", predefined::thread(), base::warp_size);
  Value lane = ir.op("urem", predefined::thread(), base::warp_size);
  if (name == "%laneid") return lane;
  Value own = ir.op("shl", 1, lane);
  Value below = ir.op("sub", own, 1);
  if (name == "%lanemask_eq") return own;
  if (name == "%lanemask_lt") return below;
  if (name == "%lanemask_le") return ir.op("or", below, own);
  if (name == "%lanemask_ge") return ir.invert(below);
  if (name == "%lanemask_gt") return ir.invert(ir.op("or", below, own));
  const bool upper_half = name == "%clock_hi" || name == "%globaltimer_hi";
  if (upper_half || name == "%clock" || name == "%clock64" || name == "%globaltimer" ||
      name == "%globaltimer_lo") {
    ctx.traits.pure = false;
    Value time = ir.call_host("i64", services::nanoseconds, {});
    if (name == "%clock64" || name == "%globaltimer") return time;
    return ir.field(time, upper_half ? 32 : 0, 32);
  }
  return std::nullopt;
}

std::optional<Value> of_block(InstructionContext& ctx, std::string_view name) {
  if (name == "%nwarpid") return constant(32, base::max_block_threads / base::warp_size);
  if (name == "%smid") return member(ctx, offsetof(BlockInfo, processor));
  if (name == "%nsmid") return member(ctx, offsetof(BlockInfo, processors));
  if (name == "%gridid") return predefined::info(ctx.ir, "i64", offsetof(BlockInfo, launch));
  if (name != "%dynamic_smem_size" && name != "%total_smem_size") return std::nullopt;
  return ctx.ir.op("add", member(ctx, offsetof(BlockInfo, dynamic_shared_bytes)),
                   name == "%total_smem_size" ? ctx.codegen.static_shared_bytes : 0);
}

}  // namespace

Value special_register(InstructionContext& ctx, const Operand& operand) {
  std::optional<Value> value = operand.index > 0 ? coordinate(ctx, operand.name, operand.index - 1)
                                                 : of_block(ctx, operand.name);
  if (!value && operand.index == 0) {
    ctx.traits.is_varying = true;
    value = of_thread(ctx, operand.name);
  }
  if (!value || operand.value != 0) {
    ctx.refuse(
        operand.location,
        fmt::format("{} is not declared, and is no supported special register", operand.name));
  }
  return *value;
}

}  // namespace pitchwise::ptx
