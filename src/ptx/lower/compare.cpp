// Comparisons and selections.
#include "ptx/lower/formats.hpp"
#include "ptx/lower/lanes.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

constexpr std::string_view selectable = "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64";
constexpr std::string_view comparable =
    "b16 b32 b64 u16 u32 u64 s16 s32 s64 f32 f64 f16 f16x2 bf16 bf16x2";

// LLVM's name for the comparison.
std::string_view take_condition(InstructionContext& ctx, Type type) {
  if (type.is_real()) {
    constexpr std::array names{"oeq", "one", "olt", "ole", "ogt", "oge", "ueq",
                               "une", "ult", "ule", "ugt", "uge", "ord", "uno"};
    return names.at(ctx.take_one("eq ne lt le gt ge equ neu ltu leu gtu geu num nan"));
  }
  if (type.is_signed()) {
    constexpr std::array names{"eq", "ne", "slt", "sle", "sgt", "sge"};
    return names.at(ctx.take_one("eq ne lt le gt ge"));
  }
  constexpr std::array names{"eq", "ne", "ult", "ule", "ugt", "uge", "ult", "ule", "ugt", "uge"};
  return names.at(
      ctx.take_one(type.kind == Type::Kind::bits ? "eq ne" : "eq ne lt le gt ge lo ls hi hs"));
}

// The two outcomes of `a, b[, c]`: those of the lanes, or else the result and its complement.
Values outcomes(InstructionContext& ctx, Type type, bool flushes) {
  Ir& ir = ctx.ir;
  const std::string_view condition = take_condition(ctx, type);
  const auto combination = ctx.take_any("and or xor");
  ctx.expect_operands(combination ? 4 : 3);
  const auto operand = [&](std::size_t index, unsigned lane) {
    const Value value = decode(ir, lane_of(ir, ctx.read(index, type), type, lane), type.lane());
    return flushes && type.is_real() ? flush(ir, value, type.lane()) : value;
  };
  Values results;
  for (unsigned lane = 0; lane < type.lanes; ++lane) {
    results.push_back(ir.compare(condition, operand(1, lane), operand(2, lane)));
  }
  if (type.lanes == 1) results.push_back(ir.invert(results[0]));
  if (!combination) return results;
  constexpr std::array combinations{"and", "or", "xor"};
  for (Value& result : results) {
    result = ir.op(combinations.at(*combination), result, ctx.read(3, pred));
  }
  return results;
}

void set_predicate(InstructionContext& ctx) {
  const Type type = ctx.take_type(comparable);
  const Values results = outcomes(ctx, type, type.is_real() && type != f64 && ctx.take("ftz"));
  ctx.write_with_flag(pred, results[0], results[1]);
}

void set(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const Type to = ctx.take_type("u16 u32 s16 s32 f32 f16 f16x2 bf16 bf16x2");
  const Type from = ctx.take_type(comparable);
  if (from.lanes == 2 ? to.width != 32 || to == f32 : to.lanes != 1) {
    ctx.refuse("the two types do not go together");
  }
  const Values results = outcomes(ctx, from, ctx.take("ftz") && from != f64);
  const unsigned width = to.width / from.lanes;
  std::uint64_t truth = to == f32 ? 0x3f80'0000 : ~std::uint64_t{0};
  if (to.is_half()) truth = to.kind == Type::Kind::bfloat ? 0x3f80 : 0x3c00;
  Values lanes;
  for (unsigned lane = 0; lane < from.lanes; ++lane) {
    lanes.push_back(ir.select(results[lane], constant(width, truth), 0));
  }
  ctx.write(to, ir.concatenate(lanes));
}

void select_by_predicate(InstructionContext& ctx) {
  const Type type = ctx.take_type(selectable);
  ctx.expect_operands(4);
  ctx.write(type, ctx.ir.select(ctx.read(3, pred), ctx.read(1, type), ctx.read(2, type)));
}

void select_by_sign(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const Type type = ctx.take_type(selectable);
  const Type tested = ctx.take_type("s32 f32");
  const bool flushes = tested == f32 && ctx.take("ftz");
  ctx.expect_operands(4);
  const Value value = ctx.read(3, tested);
  const Value first = tested == f32
                          ? ir.compare("oge", flushes ? flush(ir, value, f32) : value, 0.0)
                          : ir.compare("sge", value, 0);
  ctx.write(type, ir.select(first, ctx.read(1, type), ctx.read(2, type)));
}

}  // namespace

Opcodes comparison_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({
      {"setp", set_predicate},
      {"set", set},
      {"selp", select_by_predicate},
      {"slct", select_by_sign},
  });
  return opcodes;
}

}  // namespace pitchwise::ptx
