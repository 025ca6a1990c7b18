#include "kernels/forms/rounding.hpp"

#include <cfenv>
#include <cmath>
#include <limits>

namespace pitchwise::testing {
namespace {

static_assert(std::numeric_limits<Real>::digits >= 64);

bool outwards(Rounding rounding, bool negative) {
  return rounding == (negative ? Rounding::down : Rounding::up);
}

// The volatile values keep the operation between the changes of mode.
Real in_host_mode(int mode, Operation operation, Real a, Real b, Real c) {
  const volatile Real operands[] = {a, b, c};
  std::fesetround(mode);
  const volatile Real result = operation(operands[0], operands[1], operands[2]);
  std::fesetround(FE_TONEAREST);
  return result;
}

}  // namespace

Rounding rounding_of(std::string_view opcode) {
  if (has(opcode, "rna")) return Rounding::nearest_away;
  if (has(opcode, "rz") || has(opcode, "rzi")) return Rounding::to_zero;
  if (has(opcode, "rm") || has(opcode, "rmi")) return Rounding::down;
  if (has(opcode, "rp") || has(opcode, "rpi")) return Rounding::up;
  return Rounding::nearest_even;
}

Real real(const Type& type, Bits bits) {
  if (type.is_nan(bits)) return std::numeric_limits<Real>::quiet_NaN();
  Real size = std::numeric_limits<Real>::infinity();
  if (type.magnitude(bits) < type.infinity()) {
    const int exponent = static_cast<int>(type.magnitude(bits) >> type.mantissa);
    const Bits digits = (bits & ones(type.mantissa)) | (Bits{exponent != 0} << type.mantissa);
    size = std::ldexp(static_cast<Real>(digits),
                      std::max(exponent, 1) - type.bias() - static_cast<int>(type.mantissa));
  }
  return (bits & type.sign()) != 0 ? -size : size;
}

Real to_integral(Real value, Rounding rounding, bool beyond) {
  if (!std::isfinite(value)) return value;
  Real whole = 0;
  const Real rest = std::modf(std::fabs(value), &whole);
  bool away = (rest > 0 || beyond) && outwards(rounding, std::signbit(value));
  if (rounding == Rounding::nearest_away) away = rest >= 0.5;
  if (rounding == Rounding::nearest_even) {
    away = rest > 0.5 || (rest == 0.5 && (beyond || std::fmod(whole, 2) == 1));
  }
  return std::copysign(away ? whole + 1 : whole, value);
}

Bits rounded(const Type& type, Real value, Rounding rounding, bool beyond) {
  if (std::isnan(value)) return type.canonical_nan();
  const Bits sign = std::signbit(value) ? type.sign() : 0;
  if (std::isinf(value)) return sign | type.infinity();
  const int lowest = 1 - type.bias();
  const int exponent = value == 0 ? lowest : std::max(std::ilogb(value), lowest);
  if (exponent > type.bias()) {
    const bool infinite = rounding <= Rounding::nearest_away || outwards(rounding, sign != 0);
    return sign | (infinite ? type.infinity() : type.infinity() - 1);
  }
  const Real in_ulps = std::ldexp(value, static_cast<int>(type.mantissa) - exponent);
  // The leading digit adds one to the exponent, and so does a carry.
  return sign | ((static_cast<Bits>(exponent - lowest) << type.mantissa) +
                 static_cast<Bits>(std::fabs(to_integral(in_ulps, rounding, beyond))));
}

Bits calculate(const Type& type, Operation operation, const Case& in, Rounding rounding) {
  const Real a = real(type, in.a);
  const Real b = real(type, in.b);
  const Real c = real(type, in.c);
  const Real below = in_host_mode(FE_DOWNWARD, operation, a, b, c);
  const Real above = in_host_mode(FE_UPWARD, operation, a, b, c);
  // Even when equal, they differ in the sign of a sum that cancels.
  if (below == above) return rounded(type, rounding == Rounding::down ? below : above, rounding);
  return rounded(type, above > 0 ? below : above, rounding, true);
}

Finish::Finish(std::string_view opcode)
    : ftz(has(opcode, "ftz")),
      sat_(has(opcode, "sat")),
      satfinite_(has(opcode, "satfinite")),
      relu_(has(opcode, "relu")) {}

Wanted Finish::result(const Type& type, Bits bits) const {
  bits = type.flush(bits, ftz);
  const bool negative = (bits & type.sign()) != 0;
  if (sat_) return negative || type.is_nan(bits) ? 0 : std::min(bits, type.one());
  if (relu_ && type.is_nan(bits)) return Wanted::exactly(type.canonical_nan());
  if (relu_ && negative) {
    Wanted zero = 0;
    if (bits == type.sign()) zero.open = type.sign();  // the ISA does not say that -0 is negative
    return zero;
  }
  return satfinite_ && type.magnitude(bits) == type.infinity() ? bits - 1 : bits;
}

}  // namespace pitchwise::testing
