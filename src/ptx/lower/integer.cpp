// Integer arithmetic.
#include "ptx/lower/lanes.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

constexpr std::string_view integers = "u16 u32 u64 s16 s32 s64";
constexpr std::string_view also_packed = "u16 u32 u64 s16 s32 s64 u16x2 s16x2";

// The modifiers of an instruction that ends in a sum.
struct Sum {
  explicit Sum(InstructionContext& ctx)
      : carry_in(ctx.instruction.opcode.ends_with('c')),
        carry_out(ctx.take("cc")),
        saturating(!carry_in && !carry_out && ctx.take("sat")) {}

  [[nodiscard]] std::string_view types(std::string_view otherwise) const {
    if (saturating) return "s32";
    return carry_in || carry_out ? "u32 u64 s32 s64" : otherwise;
  }

  // `op` is add or sub. There is one flag for both: a subtraction adds the complement, so that 1
  // means no borrow.
  Value operator()(InstructionContext& ctx, std::string_view op, const Value& a,
                   const Value& b) const {
    Ir& ir = ctx.ir;
    if (saturating) return ir.intrinsic(fmt::format("s{}.sat", op), {a, b});
    if (!carry_in && !carry_out) return ir.op(op, a, b);
    const unsigned wide = 2 * a.width();
    const bool subtracts = op == "sub";
    const Value carry =
        carry_in ? ctx.read_register(Function::carry) : constant(1, subtracts ? 1 : 0);
    const Value sum = ir.op(
        "add", ir.op("add", ir.resize(a, wide), ir.resize(subtracts ? ir.invert(b) : b, wide)),
        ir.resize(carry, wide));
    if (carry_out) ctx.write_register(Function::carry, ir.field(sum, a.width(), 1));
    return ir.resize(sum, a.width());
  }

  bool carry_in;
  bool carry_out;
  bool saturating;
};

void add_or_subtract(InstructionContext& ctx) {
  const std::string_view op = ctx.instruction.opcode.substr(0, 3);
  const Sum sum(ctx);
  map_lanes(ctx, ctx.take_type(sum.types(op == "add" ? also_packed : integers)), 2,
            [&](const Values& in) { return sum(ctx, op, in[0], in[1]); });
}

enum Part : std::uint8_t { low, high, whole };

Value product(InstructionContext& ctx, Type type, std::size_t part, bool of_24_bits) {
  Ir& ir = ctx.ir;
  if (part == low && !of_24_bits) return ir.op("mul", ctx.read(1, type), ctx.read(2, type));
  const auto factor = [&](std::size_t index) {
    const Value value = ctx.read(index, type);
    return ir.resize(of_24_bits ? ir.resize(value, 24) : value, 2 * type.width, type.is_signed());
  };
  Value full = ir.op("mul", factor(1), factor(2));
  if (part == whole) return full;
  const unsigned upper = of_24_bits ? 16 : type.width;
  return ir.field(full, part == high ? upper : 0, type.width);
}

// mul, mad, madc, mul24 and mad24.
void multiply(InstructionContext& ctx) {
  const bool of_24_bits = ctx.instruction.opcode.ends_with("24");
  const bool adds = ctx.instruction.opcode.starts_with("mad");
  const std::size_t part = ctx.take_one(of_24_bits ? "lo hi" : "lo hi wide");
  const std::optional<Sum> sum = adds ? std::optional(Sum(ctx)) : std::nullopt;
  const std::string_view plain_types = part == whole ? "u16 u32 s16 s32" : integers;
  const std::string_view types = of_24_bits ? "u32 s32" : plain_types;
  const Type type = ctx.take_type(sum ? sum->types(types) : types);
  if (sum && sum->saturating && part != high) ctx.refuse(".sat needs .hi");
  if (sum && (sum->carry_in || sum->carry_out) && (part == whole || of_24_bits)) {
    ctx.refuse("this form has no carry");
  }
  ctx.expect_operands(adds ? 4 : 3);
  const Type result = part == whole ? type.with_width(2 * type.width) : type;
  const Value value = product(ctx, type, part, of_24_bits);
  ctx.write(result, sum ? (*sum)(ctx, "add", value, ctx.read(3, result)) : value);
}

// The ISA leaves division by zero to the machine; here it gives all ones. The host would trap on
// it, and on the one signed quotient that overflows.
void divide(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const Type type = ctx.take_type(integers);
  const std::string op = fmt::format("{}{}", type.is_signed() ? 's' : 'u', ctx.instruction.opcode);
  map_lanes(ctx, type, 2, [&](const Values& in) {
    const Value by_zero = ir.compare("eq", in[1], 0);
    Value unsafe = by_zero;
    if (type.is_signed()) {
      const Value least = ir.compare("eq", in[0], ~std::uint64_t{0} << (type.width - 1));
      unsafe = ir.op("or", unsafe, ir.op("and", least, ir.compare("eq", in[1], -1)));
    }
    return ir.select(by_zero, -1, ir.op(op, in[0], ir.select(unsafe, 1, in[1])));
  });
}

void absolute_or_negate(InstructionContext& ctx) {
  map_lanes(ctx, ctx.take_type("s16 s32 s64"), 1, [&](const Values& in) {
    if (ctx.instruction.opcode == "neg") return ctx.ir.op("sub", 0, in[0]);
    return ctx.ir.intrinsic("abs", {in[0], constant(1, 0)});
  });
}

Value extreme(Ir& ir, std::string_view which, Type type, const Value& a, const Value& b) {
  return ir.intrinsic(fmt::format("{}{}", type.is_signed() ? 's' : 'u', which), {a, b});
}

void minimum_or_maximum(InstructionContext& ctx) {
  const bool relu = ctx.take("relu");
  const Type type = ctx.take_type(relu ? "s32 s16x2" : also_packed);
  map_lanes(ctx, type, 2, [&](const Values& in) {
    const Value result = extreme(ctx.ir, ctx.instruction.opcode, type, in[0], in[1]);
    return relu ? extreme(ctx.ir, "max", type, result, 0) : result;
  });
}

void add_absolute_difference(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const Type type = ctx.take_type(integers);
  map_lanes(ctx, type, 3, [&](const Values& in) {
    const Value larger = extreme(ir, "max", type, in[0], in[1]);
    return ir.op("add", in[2], ir.op("sub", larger, extreme(ir, "min", type, in[0], in[1])));
  });
}

// dp4a and dp2a.
void dot_product(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const unsigned terms = ctx.instruction.opcode == "dp4a" ? 4 : 2;
  const unsigned first_byte = terms == 2 && ctx.take_one("lo hi") == high ? 2 : 0;
  const Type a_type = ctx.take_type("u32 s32");
  const Type b_type = ctx.take_type("u32 s32");
  map_lanes(ctx, b32, 3, [&](const Values& in) {
    Value sum = in[2];
    for (unsigned i = 0; i < terms; ++i) {
      const Value a =
          ir.resize(ir.field(in[0], i * 32 / terms, 32 / terms), 32, a_type.is_signed());
      const Value b = ir.resize(ir.field(in[1], (first_byte + i) * 8, 8), 32, b_type.is_signed());
      sum = ir.op("add", sum, ir.op("mul", a, b));
    }
    return sum;
  });
}

}  // namespace

Opcodes integer_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({
      {"add", add_or_subtract},
      {"sub", add_or_subtract},
      {"addc", add_or_subtract},
      {"subc", add_or_subtract},
      {"mul", multiply},
      {"mad", multiply},
      {"madc", multiply},
      {"mul24", multiply},
      {"mad24", multiply},
      {"div", divide},
      {"rem", divide},
      {"abs", absolute_or_negate},
      {"neg", absolute_or_negate},
      {"min", minimum_or_maximum},
      {"max", minimum_or_maximum},
      {"sad", add_absolute_difference},
      {"dp4a", dot_product},
      {"dp2a", dot_product},
  });
  return opcodes;
}

}  // namespace pitchwise::ptx
