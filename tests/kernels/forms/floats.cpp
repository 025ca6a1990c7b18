// The floating-point instructions whose every bit the ISA defines.
#include <cmath>

#include "kernels/forms/rounding.hpp"

namespace pitchwise::testing {
namespace {

using Choices = std::vector<std::string>;

struct Exact {
  const char* name;
  std::size_t operands;
  Operation operation;
};

constexpr Exact addition{"add", 2, [](Real a, Real b, Real) { return a + b; }};
constexpr Exact subtraction{"sub", 2, [](Real a, Real b, Real) { return a - b; }};
constexpr Exact multiplication{"mul", 2, [](Real a, Real b, Real) { return a * b; }};
constexpr Exact fused{"fma", 3, [](Real a, Real b, Real c) { return std::fma(a, b, c); }};
constexpr Exact exact_division{"div", 2, [](Real a, Real b, Real) { return a / b; }};
constexpr Exact reciprocal{"rcp", 1, [](Real a, Real, Real) { return 1 / a; }};
constexpr Exact root{"sqrt", 1, [](Real a, Real, Real) { return std::sqrt(a); }};

void define(Forms& forms, const Exact& exact, const Choices& modifiers, const Type& type) {
  for (const std::string& opcode : spellings({{exact.name}, modifiers})) {
    const Finish finish(opcode);
    const Rounding rounding = rounding_of(opcode);
    forms.add(fmt::format("{}.{}", opcode, type), std::vector(exact.operands, type))
        .gives(type, lanewise(type, [=](const Case& in) {
                 const auto result = [&](Rounding how) {
                   return calculate(type, exact.operation, finish.operands(type, in), how);
                 };
                 return finish.result(type, finish.judged(type, rounding, result(rounding),
                                                          result(Rounding::to_zero)));
               }));
  }
}

bool plain(const Type& type) { return type == f64 || type.mantissa == bf16.mantissa; }
Choices ftz_of(const Type& type) { return plain(type) ? Choices{""} : Choices{"", ".ftz"}; }

void arithmetic(Forms& forms, const Type& type, const std::string& rounding) {
  const Choices ftz = ftz_of(type);
  const Choices sat = plain(type) || type == f32x2 ? Choices{""} : Choices{"", ".sat"};
  for (const Exact& exact : {addition, subtraction, multiplication}) {
    define(forms, exact, spellings({{rounding}, ftz, sat}), type);
  }
  if (rounding.empty()) return;
  define(forms, fused, spellings({{rounding}, ftz, sat}), type);
  if (type == f32x2) return;
  if (type.width == 16) return define(forms, fused, spellings({{rounding}, ftz, {".relu"}}), type);
  define(forms, {"mad", 3, fused.operation}, spellings({{rounding}, ftz, {sat.back()}}), type);
  for (const Exact& exact : {exact_division, reciprocal, root}) {
    define(forms, exact, spellings({{rounding}, ftz}), type);
  }
}

// The ISA allows these to be fused. We never do, so results do not depend on the host.
void unfused(Forms& forms, const Type& type) {
  forms.add(fmt::format("mul.{0} %d, %a, %b; add.{0} %d, %d, %c;", type), {type, type, type})
      .gives(type, [=](const Case& in) {
        return calculate(type, addition.operation,
                         {calculate(type, multiplication.operation, in), in.c});
      });
}

// Random operands seldom cancel, which is where a second rounding shows most.
void product_errors(Forms& forms, const Type& type) {
  forms
      .add(fmt::format("mul.rn.{0} %d, %a, %b; neg.{0} %d, %d; fma.rn.{0} %d, %a, %b, %d;", type),
           {type, type})
      .gives(type, [=](const Case& in) {
        const Bits negated = calculate(type, multiplication.operation, in) ^ type.sign();
        return calculate(type, fused.operation, {in.a, in.b, negated});
      });
}

void signs(Forms& forms, const Type& type, const Choices& ftz) {
  for (const std::string& opcode : spellings({{"neg", "abs"}, ftz})) {
    forms.add(fmt::format("{}.{}", opcode, type), {type})
        .gives(type, lanewise(type, [type, finish = Finish(opcode),
                                     negate = has(opcode, "neg")](const Case& in) {
                 return finish.result(type, negate ? in.a ^ type.sign() : type.magnitude(in.a));
               }));
  }
  if (type.width == 16) return;
  forms.add(fmt::format("copysign.{}", type), {type, type}).gives(type, [=](const Case& in) {
    return (in.a & type.sign()) | type.magnitude(in.b);
  });
}

Reference extreme(const std::string& opcode, const Type& type) {
  return [type, finish = Finish(opcode), least = has(opcode, "min"), keep_nan = has(opcode, "NaN"),
          xorsign = has(opcode, "xorsign")](const Case& raw) -> Wanted {
    const Case in = finish.operands(type, raw);
    const Bits a = xorsign ? type.magnitude(in.a) : in.a;
    const Bits b = xorsign ? type.magnitude(in.b) : in.b;
    if (keep_nan && (type.is_nan(a) || type.is_nan(b)))
      return Wanted::exactly(type.canonical_nan());
    const bool less = real(type, a) < real(type, b) || (a == type.sign() && b == 0);
    const Bits chosen = type.is_nan(b) || (!type.is_nan(a) && less == least) ? a : b;
    return xorsign ? chosen | ((in.a ^ in.b) & type.sign()) : chosen;
  };
}

void extremes(Forms& forms, const Type& type, const Choices& ftz) {
  const Choices extras =
      type == f64 ? Choices{""} : spellings({{"", ".NaN"}, {"", ".xorsign.abs"}});
  for (const std::string& opcode : spellings({{"min", "max"}, ftz, extras})) {
    forms.add(fmt::format("{}.{}", opcode, type), {type, type})
        .gives(type, lanewise(type, extreme(opcode, type)));
  }
}

void extremes_of_three(Forms& forms) {
  for (const std::string& opcode :
       spellings({{"min", "max"}, {"", ".ftz"}, {"", ".NaN"}, {"", ".abs"}})) {
    const Bits kept = has(opcode, "abs") ? f32.sign() - 1 : f32.mask();
    forms.add(opcode + ".f32", {f32, f32, f32})
        .gives(f32, [kept, of_two = extreme(opcode, f32)](const Case& in) {
          return of_two({of_two({in.a & kept, in.b & kept}).bits, in.c & kept});
        });
  }
}

}  // namespace

void float_forms(Forms& forms) {
  extremes_of_three(forms);
  for (const char* rounding : {"", ".rn"}) arithmetic(forms, f32x2, rounding);
  for (const Type& type : {f32, f64, f16, f16x2, bf16, bf16x2}) {
    for (const char* rounding : {"", ".rn"}) arithmetic(forms, type, rounding);
    signs(forms, type, ftz_of(type));
    extremes(forms, type, ftz_of(type));
    if (type.lanes > 1) continue;
    unfused(forms, type);
    product_errors(forms, type);
  }
}

void directed_rounding_forms(Forms& forms) {
  for (const Type& type : {f32, f32x2, f64}) {
    for (const char* rounding : {".rz", ".rm", ".rp"}) arithmetic(forms, type, rounding);
  }
}

}  // namespace pitchwise::testing
