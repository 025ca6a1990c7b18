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

void logic(Step& step) {
  const std::string_view op = step.instruction.opcode;
  map_lanes(step, step.take_type("pred b16 b32 b64"), op == "not" ? 1 : 2, [&](const Values& in) {
    return op == "not" ? step.ir.invert(in[0]) : step.ir.op(op, in[0], in[1]);
  });
}

void logical_not(Step& step) {
  const Type type = step.take_type("b16 b32 b64");
  map_lanes(step, type, 1, [&](const Values& in) {
    return step.ir.resize(step.ir.compare("eq", in[0], 0), type.width);
  });
}

void logic_by_table(Step& step) {
  Ir& ir = step.ir;
  const auto combination = step.take_any("or and");
  const Type type = step.take_type("b32");
  step.expect_operands(combination ? 6 : 5);
  if (step[4].kind != Operand::Kind::integer || step[4].value > 0xff) {
    step.refuse("the table must be a constant from 0 to 255");
  }
  const Values in{step.read(3, type), step.read(2, type), step.read(1, type)};
  Value result = constant(32, 0);
  for (unsigned row = 0; row < 8; ++row) {
    if ((step[4].value >> row & 1U) == 0) continue;
    Value term = constant(32, ~0U);
    for (unsigned bit = 0; bit < 3; ++bit) {
      term = ir.op("and", term, (row >> bit & 1U) != 0 ? in[bit] : ir.invert(in[bit]));
    }
    result = ir.op("or", result, term);
  }
  if (!combination) return step.write(type, result);
  step.write_with_flag(
      type, result,
      ir.op(combination == 0 ? "or" : "and", ir.compare("ne", result, 0), step.read(5, pred)));
}

void plain_shift(Step& step) {
  const bool left = step.instruction.opcode == "shl";
  const Type type = step.take_type(left ? "b16 b32 b64" : "b16 b32 b64 u16 u32 u64 s16 s32 s64");
  step.expect_operands(3);
  const std::string_view right = type.is_signed() ? "ashr" : "lshr";
  step.write(type, shift(step.ir, left ? "shl" : right, step.read(1, type), step.read(2, u32)));
}

// Takes .clamp or .wrap, and gives what that does to a position or a length.
auto take_limit(Step& step) {
  return [&ir = step.ir, wraps = step.take_one("clamp wrap") == 1](const Value& amount) {
    return wraps ? ir.op("and", amount, 31) : ir.intrinsic("umin", {amount, 32});
  };
}

void funnel_shift(Step& step) {
  Ir& ir = step.ir;
  const bool left = step.take_one("l r") == 0;
  const auto limited = take_limit(step);
  map_lanes(step, step.take_type("b32"), 3, [&](const Values& in) {
    const Value amount = limited(in[2]);
    return ir.select(ir.compare("eq", amount, 32), in[left ? 0 : 1],
                     ir.intrinsic(left ? "fshl" : "fshr", {in[1], in[0], amount}));
  });
}

void count_bits(Step& step) {
  const Type type = step.take_type("b32 b64");
  step.expect_operands(2);
  const Value value = step.read(1, type);
  const Value count = step.instruction.opcode == "popc"
                          ? step.ir.intrinsic("ctpop", {value})
                          : step.ir.intrinsic("ctlz", {value, constant(1, 0)});
  step.write(u32, step.ir.resize(count, 32));
}

void find_highest(Step& step) {
  Ir& ir = step.ir;
  const bool as_shift = step.take("shiftamt");
  const Type type = step.take_type("u32 u64 s32 s64");
  step.expect_operands(2);
  Value value = step.read(1, type);
  if (type.is_signed()) value = ir.op("xor", value, ir.op("ashr", value, type.width - 1));
  const Value zeros = ir.resize(ir.intrinsic("ctlz", {value, constant(1, 0)}), 32);
  step.write(u32, ir.select(ir.compare("eq", value, 0), -1,
                            as_shift ? zeros : ir.op("sub", type.width - 1, zeros)));
}

// The position of the nth set bit from a base, upward or downward; all ones if there is none.
void find_nth(Step& step) {
  Ir& ir = step.ir;
  map_lanes(step, step.take_type("b32"), 3, [&](const Values& in) {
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

void reverse(Step& step) {
  map_lanes(step, step.take_type("b32 b64"), 1,
            [&](const Values& in) { return step.ir.intrinsic("bitreverse", {in[0]}); });
}

Value low_byte(Step& step, std::size_t index) {
  return step.ir.op("and", step.read(index, u32), 0xff);
}

void extract_field(Step& step) {
  const Type type = step.take_type("u32 u64 s32 s64");
  step.expect_operands(4);
  const Value shifted =
      shift(step.ir, type.is_signed() ? "ashr" : "lshr", step.read(1, type), low_byte(step, 2));
  step.write(type, keep_low(step.ir, shifted, low_byte(step, 3), type.is_signed()));
}

void insert_field(Step& step) {
  Ir& ir = step.ir;
  const Type type = step.take_type("b32 b64");
  step.expect_operands(5);
  const Value position = low_byte(step, 3);
  const Value mask = shift(ir, "shl", low_ones(ir, type.width, low_byte(step, 4)), position);
  const Value inserted = ir.op("and", shift(ir, "shl", step.read(1, type), position), mask);
  step.write(type, ir.op("or", inserted, ir.op("and", step.read(2, type), ir.invert(mask))));
}

void make_mask(Step& step) {
  const auto limited = take_limit(step);
  map_lanes(step, step.take_type("b32"), 2, [&](const Values& in) {
    return shift(step.ir, "shl", low_ones(step.ir, 32, limited(in[1])), limited(in[0]));
  });
}

void extend(Step& step) {
  const auto limited = take_limit(step);
  const Type type = step.take_type("u32 s32");
  map_lanes(step, type, 2, [&](const Values& in) {
    return keep_low(step.ir, in[0], limited(in[1]), type.is_signed());
  });
}

void permute(Step& step) {
  Ir& ir = step.ir;
  // Each mode is four plain selectors, of which the third operand picks one.
  constexpr std::array<std::uint64_t, 6> selectors{0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                                   0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                                   0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  const auto mode = step.take_any("f4e b4e rc8 ecl ecr rc16");
  map_lanes(step, step.take_type("b32"), 3, [&](const Values& in) {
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
