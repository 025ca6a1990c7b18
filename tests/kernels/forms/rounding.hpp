// Floating point by its definition: an exact result, rounded once.
#pragma once

#include "kernels/forms/form.hpp"

namespace pitchwise::testing {

/// At least 11 bits finer than a double, and with room for any product of two.
using Real = long double;

enum class Rounding { nearest_even, nearest_away, to_zero, down, up };
/// That of an opcode's modifiers, be it to a float or to an integer.
Rounding rounding_of(std::string_view opcode);

Real real(const Type& type, Bits bits);
/// `beyond` says that the true value is a trace further from zero.
Bits rounded(const Type& type, Real value, Rounding rounding = Rounding::nearest_even,
             bool beyond = false);
Real to_integral(Real value, Rounding rounding, bool beyond = false);

/// One of the host's correctly rounded operations.
using Operation = Real (*)(Real a, Real b, Real c);
Bits calculate(const Type& type, Operation operation, const Case& in,
               Rounding rounding = Rounding::nearest_even);

/// What .ftz, .sat, .satfinite and .relu do to a result.
class Finish {
 public:
  explicit Finish(std::string_view opcode);

  [[nodiscard]] Case operands(const Type& type, const Case& in) const {
    return {type.flush(in.a, ftz), type.flush(in.b, ftz), type.flush(in.c, ftz)};
  }
  [[nodiscard]] Wanted result(const Type& type, Bits bits) const;

  /// With .rp and .rm, .ftz looks at the result before it is rounded away from zero.
  [[nodiscard]] Bits judged(const Type& type, Rounding rounding, Bits result,
                            Bits truncated) const {
    const bool is_directed = rounding == Rounding::up || rounding == Rounding::down;
    return ftz && is_directed && type.magnitude(type.flush(truncated, true)) == 0
               ? result & type.sign()
               : result;
  }

  bool ftz;

 private:
  bool sat_;
  bool satfinite_;
  bool relu_;
};

}  // namespace pitchwise::testing
