// Logic, shifts and bit fields.
#include "ptx/lower/lanes.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

// `op` is shl, lshr or ashr. A 32-bit amount may pass the width, which LLVM's may not.
Value shift(Ir& ir, std::string_view op, const Value& value, const Value& amount) {
  const unsigned width = value.width();
  const Value clamped = ir.resize(ir.intrinsic("umin", {amount, width - 1}), width);
  const Value shifted = ir.op(op, value, clamped);
  return op == "ashr" ? shifted : ir.select(ir.compare("ult", amount, width), shifted, 0);
}

Value low_ones(Ir& ir, unsigned width, const Value& count) {
  return ir.invert(shift(ir, "shl", constant(width, ~std::uint64_t{0}), count));
}

// The lowest `count` bits, extended.
Value keep_low(Ir& ir, const Value& value, const Value& count, bool is_signed) {
  const Value dropped = ir.intrinsic("usub.sat", {constant(32, value.width()), count});
  return shift(ir, is_signed ? "ashr" : "lshr", shift(ir, "shl", value, dropped), dropped);
}

void logic(InstructionContext& ctx) {
  const std::string_view op = ctx.instruction.opcode;
  map_lanes(ctx, ctx.take_type("pred b16 b32 b64"), op == "not" ? 1 : 2, [&](const Values& in) {
    return op == "not" ? ctx.ir.invert(in[0]) : ctx.ir.op(op, in[0], in[1]);
  });
}

void logical_not(InstructionContext& ctx) {
  const Type type = ctx.take_type("b16 b32 b64");
  map_lanes(ctx, type, 1, [&](const Values& in) {
    return ctx.ir.resize(ctx.ir.compare("eq", in[0], 0), type.width);
  });
}

void logic_by_table(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const auto combination = ctx.take_any("or and");
  const Type type = ctx.take_type("b32");
  ctx.expect_operands(combination ? 6 : 5);
  if (ctx[4].kind != Operand::Kind::integer || ctx[4].value > 0xff) {
    ctx.refuse("the table must be a constant from 0 to 255");
  }
  const Values in{ctx.read(3, type), ctx.read(2, type), ctx.read(1, type)};
  Value result = constant(32, 0);
  for (unsigned row = 0; row < 8; ++row) {
    if ((ctx[4].value >> row & 1U) == 0) continue;
    Value term = constant(32, ~0U);
    for (unsigned bit = 0; bit < 3; ++bit) {
      term = ir.op("and", term, (row >> bit & 1U) != 0 ? in[bit] : ir.invert(in[bit]));
    }
    result = ir.op("or", result, term);
  }
  if (!combination) return ctx.write(type, result);
  ctx.write_with_flag(
      type, result,
      ir.op(combination == 0 ? "or" : "and", ir.compare("ne", result, 0), ctx.read(5, pred)));
}

void plain_shift(InstructionContext& ctx) {
  const bool left = ctx.instruction.opcode == "shl";
  const Type type = ctx.take_type(left ? "b16 b32 b64" : "b16 b32 b64 u16 u32 u64 s16 s32 s64");
  ctx.expect_operands(3);
  const std::string_view right = type.is_signed() ? "ashr" : "lshr";
  ctx.write(type, shift(ctx.ir, left ? "shl" : right, ctx.read(1, type), ctx.read(2, u32)));
}

// Takes .clamp or .wrap, and gives what that does to a position or a length.
auto take_limit(InstructionContext& ctx) {
  return [&ir = ctx.ir, wraps = ctx.take_one("clamp wrap") == 1](const Value& amount) {
    return wraps ? ir.op("and", amount, 31) : ir.intrinsic("umin", {amount, 32});
  };
}

void funnel_shift(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const bool left = ctx.take_one("l r") == 0;
  const auto limited = take_limit(ctx);
  map_lanes(ctx, ctx.take_type("b32"), 3, [&](const Values& in) {
    const Value amount = limited(in[2]);
    return ir.select(ir.compare("eq", amount, 32), in[left ? 0 : 1],
                     ir.intrinsic(left ? "fshl" : "fshr", {in[1], in[0], amount}));
  });
}

void count_bits(InstructionContext& ctx) {
  const Type type = ctx.take_type("b32 b64");
  ctx.expect_operands(2);
  const Value value = ctx.read(1, type);
  const Value count = ctx.instruction.opcode == "popc"
                          ? ctx.ir.intrinsic("ctpop", {value})
                          : ctx.ir.intrinsic("ctlz", {value, constant(1, 0)});
  ctx.write(u32, ctx.ir.resize(count, 32));
}

void find_highest(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const bool as_shift = ctx.take("shiftamt");
  const Type type = ctx.take_type("u32 u64 s32 s64");
  ctx.expect_operands(2);
  Value value = ctx.read(1, type);
  if (type.is_signed()) value = ir.op("xor", value, ir.op("ashr", value, type.width - 1));
  const Value zeros = ir.resize(ir.intrinsic("ctlz", {value, constant(1, 0)}), 32);
  ctx.write(u32, ir.select(ir.compare("eq", value, 0), -1,
                           as_shift ? zeros : ir.op("sub", type.width - 1, zeros)));
}

// The position of the nth set bit from a base, upward or downward; all ones if there is none.
void find_nth(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  map_lanes(ctx, ctx.take_type("b32"), 3, [&](const Values& in) {
    const Value downward = ir.compare("slt", in[2], 0);
    const auto oriented = [&](const Value& position) {
      return ir.select(downward, ir.op("sub", 31, position), position);
    };
    const Value base = oriented(ir.op("and", in[1], 31));
    Value bits =
        ir.op("lshr", ir.select(downward, ir.intrinsic("bitreverse", {in[0]}), in[0]), base);
    bits = ir.select(ir.compare("eq", in[2], 0), ir.op("and", bits, 1), bits);
    const Value count = ir.intrinsic("abs", {in[2], constant(1, 0)});
    for (unsigned passed = 1; passed <= 32; ++passed) {
      bits = ir.select(ir.compare("ult", passed, count), ir.op("and", bits, ir.op("sub", bits, 1)),
                       bits);
    }
    const Value found = ir.op("add", base, ir.intrinsic("cttz", {bits, constant(1, 0)}));
    return ir.select(ir.compare("eq", bits, 0), -1, oriented(found));
  });
}

void reverse(InstructionContext& ctx) {
  map_lanes(ctx, ctx.take_type("b32 b64"), 1,
            [&](const Values& in) { return ctx.ir.intrinsic("bitreverse", {in[0]}); });
}

// A field's position or length. The ISA takes its low byte, but hardware does so only for 32 bits.
Value bit_count(InstructionContext& ctx, Type type, std::size_t index) {
  const Value whole = ctx.read(index, u32);
  return type.width == 64 ? whole : ctx.ir.op("and", whole, 0xff);
}

void extract_field(InstructionContext& ctx) {
  const Type type = ctx.take_type("u32 u64 s32 s64");
  ctx.expect_operands(4);
  const Value shifted =
      shift(ctx.ir, type.is_signed() ? "ashr" : "lshr", ctx.read(1, type), bit_count(ctx, type, 2));
  ctx.write(type, keep_low(ctx.ir, shifted, bit_count(ctx, type, 3), type.is_signed()));
}

void insert_field(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const Type type = ctx.take_type("b32 b64");
  ctx.expect_operands(5);
  const Value position = bit_count(ctx, type, 3);
  const Value mask = shift(ir, "shl", low_ones(ir, type.width, bit_count(ctx, type, 4)), position);
  const Value inserted = ir.op("and", shift(ir, "shl", ctx.read(1, type), position), mask);
  ctx.write(type, ir.op("or", inserted, ir.op("and", ctx.read(2, type), ir.invert(mask))));
}

void make_mask(InstructionContext& ctx) {
  const auto limited = take_limit(ctx);
  map_lanes(ctx, ctx.take_type("b32"), 2, [&](const Values& in) {
    return shift(ctx.ir, "shl", low_ones(ctx.ir, 32, limited(in[1])), limited(in[0]));
  });
}

void extend(InstructionContext& ctx) {
  const auto limited = take_limit(ctx);
  const Type type = ctx.take_type("u32 s32");
  map_lanes(ctx, type, 2, [&](const Values& in) {
    return keep_low(ctx.ir, in[0], limited(in[1]), type.is_signed());
  });
}

void permute(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  // Each mode is four plain selectors, of which the third operand picks one.
  constexpr std::array<std::uint64_t, 6> selectors{0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                                   0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                                   0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  const auto mode = ctx.take_any("f4e b4e rc8 ecl ecr rc16");
  map_lanes(ctx, ctx.take_type("b32"), 3, [&](const Values& in) {
    Value selector = ir.resize(in[2], 64);
    if (mode) {
      selector = ir.op("lshr", selectors.at(*mode), ir.op("shl", ir.op("and", selector, 3), 4));
    }
    const Value source = ir.concatenate({in[0], in[1]});
    Values bytes;
    for (unsigned i = 0; i < 4; ++i) {
      const Value first_bit = ir.op("shl", ir.resize(ir.field(selector, 4 * i, 3), 64), 3);
      const Value byte = ir.resize(ir.op("lshr", source, first_bit), 8);
      bytes.push_back(ir.select(ir.field(selector, (4 * i) + 3, 1), ir.op("ashr", byte, 7), byte));
    }
    return ir.concatenate(bytes);
  });
}

}  // namespace

Opcodes bit_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({
      {"and", logic},        {"or", logic},         {"xor", logic},
      {"not", logic},        {"cnot", logical_not}, {"lop3", logic_by_table},
      {"shl", plain_shift},  {"shr", plain_shift},  {"shf", funnel_shift},
      {"popc", count_bits},  {"clz", count_bits},   {"bfind", find_highest},
      {"fns", find_nth},     {"brev", reverse},     {"bfe", extract_field},
      {"bfi", insert_field}, {"bmsk", make_mask},   {"szext", extend},
      {"prmt", permute},
  });
  return opcodes;
}

}  // namespace pitchwise::ptx
