// Floating-point arithmetic. Approximate instructions give the host's accurate results.
#include <algorithm>
#include <limits>

#include "ptx/lower/formats.hpp"
#include "ptx/lower/lanes.hpp"
#include "ptx/lower/math_library.hpp"
#include "ptx/lower/opcodes.hpp"

namespace pitchwise::ptx {
namespace {

constexpr std::string_view reals = "f32 f64 f16 f16x2 bf16 bf16x2";

// As map_lanes(), on decoded lanes, and with .ftz. The result must be a value of the type.
void map_reals(InstructionContext& ctx, Type type, std::size_t sources,
               const std::function<Value(const Values&)>& compute) {
  Ir& ir = ctx.ir;
  const bool flushes = type != f64 && ctx.take("ftz");
  const auto flushed = [&](const Value& real) {
    return flushes ? flush(ir, real, type.lane()) : real;
  };
  map_lanes(ctx, type, sources, [&](Values in) {
    for (Value& value : in) value = flushed(decode(ir, value, type.lane()));
    return encode(ir, flushed(compute(in)), type.lane());
  });
}

// As calculate(), for an instruction that may have .ftz.
Value calculate_for(InstructionContext& ctx, Arithmetic arithmetic, const Values& in, Type type,
                    Rounding rounding) {
  Ir& ir = ctx.ir;
  Value result = calculate(ir, arithmetic, in, type, rounding);
  if (!may_round_outwards(rounding) || std::ranges::count(ctx.instruction.modifiers, "ftz") == 0)
    return result;
  const Value truncated = flush(ir, calculate(ir, arithmetic, in, type, Rounding::zero), type);
  return ir.select(ir.compare("oeq", truncated, 0.0), ir.intrinsic("copysign", {truncated, result}),
                   result);
}

// add, sub, mul, fma and mad.
void sum_or_product(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const std::string_view op = ctx.instruction.opcode;
  const bool fused = op == "fma" || op == "mad";
  const Type type = ctx.take_type(op == "mad" ? "f32 f64" : "f32 f32x2 f64 f16 f16x2 bf16 bf16x2");
  const auto given_rounding = take_rounding(ctx);
  if (fused && !given_rounding) ctx.refuse("it needs one of .rn, .rz, .rm, .rp");
  const Rounding rounding = given_rounding.value_or(Rounding::nearest);
  if (type.is_half() && rounding != Rounding::nearest) ctx.refuse("16-bit types round by .rn only");
  const bool saturates = type.width < 64 && ctx.take("sat");
  const bool rectifies = fused && type.is_half() && ctx.take("relu");
  const Arithmetic unfused = op == "mul" ? Arithmetic::multiply : Arithmetic::add;
  map_reals(ctx, type, fused ? 3 : 2, [&](Values in) {
    if (op == "sub") in[1] = ir.emit(in[1].type, "fneg {}", in[1].typed());
    const Value result =
        calculate_for(ctx, fused ? Arithmetic::fused : unfused, in, type.lane(), rounding);
    if (saturates) return clamp_to_unit(ir, result);
    return rectifies ? rectify(ir, result) : result;
  });
}

// rcp and rsqrt with .approx.ftz.f64 work on the upper words of their operand and result.
void coarse_double(InstructionContext& ctx, const std::function<Value(const Value&)>& compute) {
  Ir& ir = ctx.ir;
  const auto upper_word = [&](const Value& real) {
    const Value kept = ir.op("and", ir.bits(flush(ir, real, f64)), ~std::uint64_t{0} << 32);
    return ir.bitcast(ir.select(is_nan(ir, real), 0x7fff'ffff'0000'0000, kept), "double");
  };
  map_lanes(ctx, f64, 1, [&](const Values& in) { return upper_word(compute(upper_word(in[0]))); });
}

// div, rcp and sqrt.
void quotient_or_root(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const std::string_view op = ctx.instruction.opcode;
  const Type type = ctx.take_type("f32 f64");
  if (type == f64 && op == "rcp" && ctx.take("approx")) {
    ctx.take_one("ftz");
    return coarse_double(ctx, [&](const Value& real) { return ir.op("fdiv", 1.0, real); });
  }
  const bool approximate = type == f32 && ctx.take("approx");
  const bool unrounded = approximate || (type == f32 && op == "div" && ctx.take("full"));
  const auto rounding = unrounded ? Rounding::nearest : take_rounding(ctx);
  if (!rounding) ctx.refuse("it needs .approx or a rounding modifier");
  map_reals(ctx, type, op == "div" ? 2 : 1, [&](Values in) {
    if (op == "rcp") in.insert(in.begin(), typed_as(in[0], 1.0));
    Value result = calculate_for(ctx, op == "sqrt" ? Arithmetic::root : Arithmetic::divide, in,
                                 type, rounding.value_or(Rounding::nearest));
    if (op != "div" || !approximate) return result;
    // div.approx multiplies by a reciprocal, which is flushed to zero for the largest divisors.
    const Value zero = ir.intrinsic("copysign", {typed_as(result, 0.0), in[1]});
    return ir.select(ir.compare("ogt", ir.intrinsic("fabs", {in[1]}), 0x1p126),
                     ir.op("fmul", in[0], zero), result);
  });
}

void reciprocal_root(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  ctx.take_one("approx");
  const Type type = ctx.take_type("f32 f64");
  const auto compute = [&](const Value& real) {
    const Value root = ir.intrinsic("sqrt", {ir.cast("fpext", real, "double")});
    return round_to(ir, ir.op("fdiv", 1.0, root), type, Rounding::nearest);
  };
  if (type == f64 && ctx.take("ftz")) return coarse_double(ctx, compute);
  map_reals(ctx, type, 1, [&](const Values& in) { return compute(in[0]); });
}

// sin, cos, lg2, ex2 and tanh.
void transcendental(InstructionContext& ctx) {
  std::string_view name = ctx.instruction.opcode;
  ctx.take_one("approx");
  const Type type =
      ctx.take_type(name == "ex2" || name == "tanh" ? "f32 f16 f16x2 bf16 bf16x2" : "f32");
  if (name == "ex2") name = "exp2";
  if (name == "lg2") name = "log2";
  map_reals(ctx, type, 1, [&](const Values& in) {
    const Value result =
        call_library(ctx, fmt::format("{}{}", name, in[0].type == "float" ? "f" : ""), in);
    return round_to(ctx.ir, result, type.lane(), Rounding::nearest);
  });
}

void absolute_or_negate_real(InstructionContext& ctx) {
  map_reals(ctx, ctx.take_type(reals), 1, [&](const Values& in) {
    if (ctx.instruction.opcode == "abs") return ctx.ir.intrinsic("fabs", in);
    return ctx.ir.emit(in[0].type, "fneg {}", in[0].typed());
  });
}

void minimum_or_maximum_real(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  const bool least = ctx.instruction.opcode == "min";
  const Type type = ctx.take_type(reals);
  const bool keeps_nan = type != f64 && ctx.take("NaN");
  const std::size_t sources = type == f32 && ctx.operand_count() == 4 ? 3 : 2;
  const bool xors_signs = type != f64 && sources == 2 && ctx.take("xorsign");
  if (xors_signs) ctx.take_one("abs");
  const bool by_size = xors_signs || (sources == 3 && ctx.take("abs"));
  map_reals(ctx, type, sources, [&](const Values& in) {
    const auto compared = [&](const Value& real) {
      return by_size ? ir.intrinsic("fabs", {real}) : real;
    };
    Value result = compared(in[0]);
    Value any_nan = is_nan(ir, in[0]);
    for (const Value& next : std::span(in).subspan(1)) {
      result = extreme(ir, least, result, compared(next));
      any_nan = ir.op("or", any_nan, is_nan(ir, next));
    }
    if (xors_signs) {
      const Value sign = ir.bitcast(ir.op("xor", ir.bits(in[0]), ir.bits(in[1])), result.type);
      result = ir.intrinsic("copysign", {result, sign});
    }
    if (type == f64) return result;
    const unsigned width = result.width();
    const Value canonical_nan =
        ir.bitcast(constant(width, ~std::uint64_t{0} >> (65 - width)), result.type);
    return ir.select(keeps_nan ? any_nan : is_nan(ir, result), canonical_nan, result);
  });
}

void copy_sign(InstructionContext& ctx) {
  map_lanes(ctx, ctx.take_type("f32 f64"), 2,
            [&](const Values& in) { return ctx.ir.intrinsic("copysign", {in[1], in[0]}); });
}

void test_property(InstructionContext& ctx) {
  Ir& ir = ctx.ir;
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::size_t property = ctx.take_one("finite infinite number notanumber normal subnormal");
  const Type type = ctx.take_type("f32 f64");
  ctx.expect_operands(2);
  const Value size = ir.intrinsic("fabs", {ctx.read(1, type)});
  const Value finite = ir.compare("olt", size, infinity);
  const Value subnormal =
      ir.op("and", ir.compare("olt", size, least_normal(type)), ir.compare("one", size, 0.0));
  // Zeros count as normal.
  const Values answers{
      finite,           ir.compare("oeq", size, infinity), ir.invert(is_nan(ir, size)),
      is_nan(ir, size), ir.op("xor", finite, subnormal),   subnormal};
  ctx.write(pred, answers[property]);
}

}  // namespace

Opcodes real_opcodes() {
  static constexpr auto opcodes = std::to_array<Opcode>({
      {"add", sum_or_product},
      {"sub", sum_or_product},
      {"mul", sum_or_product},
      {"fma", sum_or_product},
      {"mad", sum_or_product},
      {"div", quotient_or_root},
      {"rcp", quotient_or_root},
      {"sqrt", quotient_or_root},
      {"rsqrt", reciprocal_root},
      {"sin", transcendental},
      {"cos", transcendental},
      {"lg2", transcendental},
      {"ex2", transcendental},
      {"tanh", transcendental},
      {"abs", absolute_or_negate_real},
      {"neg", absolute_or_negate_real},
      {"min", minimum_or_maximum_real},
      {"max", minimum_or_maximum_real},
      {"copysign", copy_sign},
      {"testp", test_property},
      {library_opcode, library_instruction},
  });
  return opcodes;
}

}  // namespace pitchwise::ptx
