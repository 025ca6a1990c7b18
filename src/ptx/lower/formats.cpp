#include "ptx/lower/formats.hpp"

#include <cmath>
#include <limits>

namespace pitchwise::ptx {
namespace {

constexpr double float_infinity = std::numeric_limits<double>::infinity();

struct Format {
  int fraction_bits;
  int min_exponent;
  int max_exponent;
  /// If false, only the highest code is special, and it is NaN.
  bool has_infinity = true;

  [[nodiscard]] double largest() const {
    return std::ldexp(2 - std::ldexp(has_infinity ? 1 : 2, -fraction_bits), max_exponent);
  }
  // For formats with a smaller range than f32: how their bits map to an f32's.
  [[nodiscard]] int shift() const { return 23 - fraction_bits; }
  [[nodiscard]] double scale() const { return std::ldexp(1, min_exponent + 126); }
  [[nodiscard]] int first_special() const {
    return ((max_exponent - min_exponent + 2) << fraction_bits) - (has_infinity ? 0 : 1);
  }
};

Format format_of(Type type) {
  if (type == f64) return {52, -1022, 1023};
  if (type == f32) return {23, -126, 127};
  if (type.kind == Type::Kind::no_infinity) return {3, -6, 8, false};
  if (type.kind == Type::Kind::ieee) return {type.is_half() ? 10 : 2, -14, 15};
  return {type.kind == Type::Kind::bfloat ? 7 : 10, -126, 127};
}

Value widen(Ir& ir, const Value& real) { return ir.cast("fpext", real, "double"); }
Value magnitude(Ir& ir, const Value& real) { return ir.intrinsic("fabs", {real}); }

Value with_sign_of(Ir& ir, const Value& size, const Value& real) {
  return ir.intrinsic("copysign", {typed_as(real, size), real});
}

// Scales a double so that the format's last place is 1, rounds that, and scales it back.
Value round_by_scaling(Ir& ir, const Value& real, Format format, Rounding rounding) {
  constexpr int bias = 1023;
  Value exponent = ir.op("and", ir.field(ir.bits(real), 52, 32), 0x7ff);
  exponent = ir.intrinsic("umax", {exponent, bias + format.min_exponent});
  exponent = ir.intrinsic("umin", {exponent, bias + format.max_exponent});
  const auto power_of_two = [&](const Value& biased) {
    return ir.bitcast(ir.op("shl", ir.resize(biased, 64), 52), "double");
  };
  const Value last_place = ir.op("sub", exponent, format.fraction_bits);
  const Value scaled = ir.op("fmul", real, power_of_two(ir.op("sub", 2 * bias, last_place)));
  const Value rounded =
      ir.op("fmul", round_to_integer(ir, scaled, rounding), power_of_two(last_place));

  Value stays_finite = constant(1, rounding == Rounding::zero ? 1 : 0);
  if (rounding == Rounding::down) stays_finite = ir.compare("ogt", real, 0.0);
  if (rounding == Rounding::up) stays_finite = ir.compare("olt", real, 0.0);
  stays_finite = ir.op("and", stays_finite, ir.compare("one", magnitude(ir, real), float_infinity));
  const Value limit = ir.select(stays_finite, typed_as(real, format.largest()), float_infinity);
  return ir.select(ir.compare("ogt", magnitude(ir, rounded), format.largest()),
                   with_sign_of(ir, limit, real), rounded);
}

Value to_nearest(Ir& ir, Arithmetic arithmetic, const std::vector<Value>& in) {
  switch (arithmetic) {
    case Arithmetic::add:
      return ir.op("fadd", in[0], in[1]);
    case Arithmetic::multiply:
      return ir.op("fmul", in[0], in[1]);
    case Arithmetic::divide:
      return ir.op("fdiv", in[0], in[1]);
    case Arithmetic::fused:
      return ir.intrinsic("fma", in);
    case Arithmetic::root:
      break;
  }
  return ir.intrinsic("sqrt", in);
}

}  // namespace

std::optional<Rounding> take_rounding(InstructionContext& ctx) {
  const auto position = ctx.take_any("rn rz rm rp");
  return position ? std::optional(static_cast<Rounding>(*position)) : std::nullopt;
}

Value decode(Ir& ir, const Value& value, Type type) {
  if (!type.is_real() || type.width > 16) return value;
  const Value word = ir.resize(value, 32);
  const Value at_top = ir.op("shl", word, 32 - type.width);
  if (type.kind == Type::Kind::bfloat) return widen(ir, ir.bitcast(at_top, "float"));
  const Format format = format_of(type);
  const Value moved =
      ir.op("shl", ir.op("and", word, (1U << (type.width - 1)) - 1), format.shift());
  const Value finite = ir.bits(ir.op("fmul", ir.bitcast(moved, "float"), format.scale()));
  const Value size = ir.select(ir.compare("uge", moved, format.first_special() << format.shift()),
                               ir.op("or", moved, 0x7f80'0000), finite);
  return widen(ir, ir.bitcast(ir.op("or", size, ir.op("and", at_top, 0x8000'0000)), "float"));
}

Value encode(Ir& ir, const Value& real, Type type) {
  if (type == f32 || type == f64) return real;
  const Value single = ir.cast("fptrunc", real, "float");
  const Value word = ir.bits(single);
  const Value nan = is_nan(ir, real);
  if (type.kind == Type::Kind::tensor_float) return ir.select(nan, 0x7fff'e000, word);
  const unsigned sign = 1U << (type.width - 1);
  Value result = ir.field(word, 32 - type.width, type.width);
  if (type.kind != Type::Kind::bfloat) {
    const Format format = format_of(type);
    const Value scaled = ir.bits(ir.op("fmul", magnitude(ir, single), 1 / format.scale()));
    const Value size =
        ir.intrinsic("umin", {ir.op("lshr", scaled, format.shift()), format.first_special()});
    result = ir.op("or", ir.resize(size, type.width), ir.op("and", result, sign));
  }
  return ir.select(nan, sign - 1, result);
}

Value round_to_integer(Ir& ir, const Value& real, Rounding rounding) {
  constexpr std::array names{"roundeven", "trunc", "floor", "ceil", "round"};
  return ir.intrinsic(names.at(static_cast<std::size_t>(rounding)), {real});
}

Value round_to(Ir& ir, const Value& real, Type type, Rounding rounding) {
  if (type == f64) return widen(ir, real);
  if (type == f32 && (rounding == Rounding::nearest || real.width() == 32)) {
    return ir.cast("fptrunc", real, "float");
  }
  const Value rounded = round_by_scaling(ir, widen(ir, real), format_of(type), rounding);
  return type == f32 ? ir.cast("fptrunc", rounded, "float") : rounded;
}

Value sticky_sum(Ir& ir, const Value& a, const Value& b) {
  // Knuth's two-sum gives the error exactly.
  const Value sum = ir.op("fadd", a, b);
  const Value part = ir.op("fsub", sum, a);
  const Value error =
      ir.op("fadd", ir.op("fsub", a, ir.op("fsub", sum, part)), ir.op("fsub", b, part));
  const Value word = ir.bits(sum);
  const Value overshot = ir.op("lshr", ir.op("xor", word, ir.bits(error)), 63);
  const Value odd = ir.op("or", ir.op("sub", word, overshot), 1);
  return ir.select(ir.compare("one", error, 0.0), ir.bitcast(odd, "double"), sum);
}

// Double rounding is harmless for directed rounding, and for one operation on 16-bit numbers that
// rounds to nearest.
Value calculate(Ir& ir, Arithmetic arithmetic, std::vector<Value> in, Type type,
                Rounding rounding) {
  if (rounding == Rounding::nearest) {
    const bool fuses_halves = type.is_half() && arithmetic == Arithmetic::fused;
    return round_to(ir,
                    fuses_halves ? sticky_sum(ir, ir.op("fmul", in[0], in[1]), in[2])
                                 : to_nearest(ir, arithmetic, in),
                    type, rounding);
  }
  for (Value& real : in) real = widen(ir, real);
  in.resize(3, typed_as(in[0], 0.0));
  in.insert(in.begin(), {constant(32, static_cast<unsigned>(arithmetic)),
                         constant(32, static_cast<unsigned>(rounding))});
  return round_to(ir, ir.call_host("double", services::rounded, in), type, rounding);
}

Value extreme(Ir& ir, bool least, const Value& a, const Value& b) {
  const Value takes_b = ir.op("or", is_nan(ir, a), ir.compare(least ? "olt" : "ogt", b, a));
  const Value of_equals = ir.bitcast(ir.op(least ? "or" : "and", ir.bits(a), ir.bits(b)), a.type);
  return ir.select(ir.compare("oeq", a, b), of_equals, ir.select(takes_b, b, a));
}

Value is_nan(Ir& ir, const Value& real) { return ir.compare("uno", real, real); }

double least_normal(Type type) { return std::ldexp(1, format_of(type).min_exponent); }

Value flush(Ir& ir, const Value& real, Type type) {
  return ir.select(ir.compare("olt", magnitude(ir, real), least_normal(type)),
                   with_sign_of(ir, 0.0, real), real);
}

Value clamp_to_unit(Ir& ir, const Value& real) {
  return ir.select(ir.compare("ogt", real, 0.0), ir.select(ir.compare("olt", real, 1.0), real, 1.0),
                   0.0);
}

Value clamp_to_finite(Ir& ir, const Value& real, Type type) {
  const double largest = format_of(type).largest();
  return ir.select(ir.compare("ogt", magnitude(ir, real), largest), with_sign_of(ir, largest, real),
                   real);
}

Value rectify(Ir& ir, const Value& real) {
  return ir.select(ir.compare("ole", real, 0.0), 0.0, real);
}

}  // namespace pitchwise::ptx
