// The instructions for which the ISA gives only bounds, and the results for special operands.
#include <cmath>
#include <numbers>

#include "kernels/forms/rounding.hpp"

namespace pitchwise::testing {
namespace {

using Function = Real (*)(Real);
/// Loosens the correctly rounded result, given the operand.
using Bound = std::function<void(Wanted&, Real)>;

Bound ulps(Bits count) {
  return [=](Wanted& wanted, Real) { wanted.ulps = count; };
}

Bound absolute(double exponent) {
  return [=](Wanted& wanted, Real) { wanted.error = std::exp2(exponent); };
}

void periodic(Wanted& wanted, Real angle) {
  const Real half_turns = std::fabs(angle) / std::numbers::pi_v<Real>;
  wanted.error = std::exp2(half_turns <= 2 ? -20.5 : -14.7);
  if (half_turns > 100) wanted = Wanted::anything();
}

void logarithmic(Wanted& wanted, Real operand) {
  wanted.ulps = 4;
  if (operand > 0.5 && operand < 2) wanted.error = std::exp2(-22);
}

void define(Forms& forms, const std::string& opcode, const Type& type, Function function,
            const Bound& bound) {
  forms.add(fmt::format("{}.{}", opcode, type), {type})
      .gives(type, lanewise(type, [=, finish = Finish(opcode)](const Case& in) {
               const Real operand = real(type, finish.operands(type, in).a);
               Wanted wanted = finish.result(type, rounded(type, function(operand)));
               if (std::isnormal(operand)) bound(wanted, operand);
               return wanted;
             }));
}

void divide(Forms& forms, const std::string& opcode) {
  forms.add(opcode + ".f32", {f32, f32})
      .gives(f32, [finish = Finish(opcode), full = has(opcode, "full")](const Case& raw) {
        const Case in = finish.operands(f32, raw);
        const Real a = real(f32, in.a);
        const Real b = real(f32, in.b);
        if (!full && std::isfinite(b) && std::fabs(b) > 0x1p126L) {
          Wanted wanted = rounded(f32, a * 0);
          wanted.open = f32.sign();
          return wanted;
        }
        if (!full && f32.flush(in.b) != in.b) return Wanted::anything();
        Wanted wanted = finish.result(f32, rounded(f32, a / b));
        if (std::isnormal(a) && std::isnormal(b)) wanted.ulps = 2;
        return wanted;
      });
}

/// These read and write only the upper word.
void coarse_double(Forms& forms, const std::string& name, Function function) {
  forms.add(name + ".approx.ftz.f64", {f64}).gives(f64, [=](const Case& in) {
    const Bits upper = in.a & ~ones(32);
    if (f64.is_nan(in.a) && !f64.is_nan(upper)) return Wanted::anything();
    if (f64.is_nan(in.a)) return Wanted::exactly(f64.canonical_nan() & ~ones(32));
    const Real operand = real(f64, f64.flush(upper));
    Wanted wanted = f64.flush(rounded(f64, function(operand))) & ~ones(32);
    if (std::isnormal(operand)) wanted.ulps = Bits{2} << 32;
    wanted.fixed = ones(32);
    return wanted;
  });
}

}  // namespace

void approximate_forms(Forms& forms) {
  const Function reciprocal = [](Real x) { return 1 / x; };
  const Function reciprocal_root = [](Real x) { return 1 / std::sqrt(x); };
  const Function root = [](Real x) { return std::sqrt(x); };
  const Function power = [](Real x) { return std::exp2(x); };
  const Function logarithm = [](Real x) { return std::log2(x); };
  const Function sine = [](Real x) { return std::sin(x); };
  const Function cosine = [](Real x) { return std::cos(x); };
  const Function tangent = [](Real x) { return std::tanh(x); };
  for (const std::string ftz : {"", ".ftz"}) {
    define(forms, "rcp.approx" + ftz, f32, reciprocal, ulps(1));
    define(forms, "sqrt.approx" + ftz, f32, root, ulps(2));
    define(forms, "rsqrt.approx" + ftz, f32, reciprocal_root, ulps(2));
    define(forms, "ex2.approx" + ftz, f32, power, ulps(2));
    define(forms, "lg2.approx" + ftz, f32, logarithm, logarithmic);
    define(forms, "sin.approx" + ftz, f32, sine, periodic);
    define(forms, "cos.approx" + ftz, f32, cosine, periodic);
    divide(forms, "div.approx" + ftz);
    divide(forms, "div.full" + ftz);
  }
  define(forms, "tanh.approx", f32, tangent, ulps(1 << 13));
  define(forms, "rsqrt.approx", f64, reciprocal_root, ulps(2));
  coarse_double(forms, "rcp", reciprocal);
  coarse_double(forms, "rsqrt", reciprocal_root);
  for (const Type& type : {f16, f16x2}) {
    define(forms, "ex2.approx", type, power, ulps(2));
    define(forms, "tanh.approx", type, tangent, absolute(-10.987));
  }
  for (const Type& type : {bf16, bf16x2}) {
    define(forms, "ex2.approx.ftz", type, power, ulps(2));
    define(forms, "tanh.approx", type, tangent, absolute(-8));
  }
}

}  // namespace pitchwise::testing
