// Floating-point formats and rounding. Types here have one lane.
//
// f32 and f64 are worked on as they are, and the narrower formats as doubles. All is free of
// branches and, in the default rounding, of calls, so that it vectorises.
#pragma once

#include "ptx/lower/instruction_context.hpp"

namespace pitchwise::ptx {

/// Of .rn, .rz, .rm and .rp.
std::optional<Rounding> take_rounding(InstructionContext& ctx);

/// A register's value as a real, exactly.
Value decode(Ir& ir, const Value& value, Type type);
/// The reverse, for a real that the type holds exactly.
Value encode(Ir& ir, const Value& real, Type type);

/// The value of `type` that a real rounds to, as decode() would give it.
Value round_to(Ir& ir, const Value& real, Type type, Rounding rounding);
Value round_to_integer(Ir& ir, const Value& real, Rounding rounding);

/// a + b for doubles, with the last bit set if it is inexact. Rounding that to a narrower format
/// gives what rounding the exact sum would.
Value sticky_sum(Ir& ir, const Value& a, const Value& b);

/// Arithmetic on reals as decode() gives them, rounded once to `type`.
Value calculate(Ir& ir, Arithmetic arithmetic, std::vector<Value> in, Type type, Rounding rounding);

/// The lesser or the greater, where -0 is less than +0. NaN only if both are.
Value extreme(Ir& ir, bool least, const Value& a, const Value& b);

Value is_nan(Ir& ir, const Value& real);
/// Subnormal numbers of `type` become zeros of their sign.
Value flush(Ir& ir, const Value& real, Type type);
/// To [0, 1]; NaN becomes 0.
Value clamp_to_unit(Ir& ir, const Value& real);
Value clamp_to_finite(Ir& ir, const Value& real, Type type);
/// Negative numbers become 0.
Value rectify(Ir& ir, const Value& real);
double least_normal(Type type);

/// With these, .ftz judges a result before it is rounded up to a normal number.
constexpr bool may_round_outwards(Rounding rounding) {
  return rounding == Rounding::up || rounding == Rounding::down;
}

}  // namespace pitchwise::ptx
