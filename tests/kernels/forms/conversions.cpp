// cvt, from every type to every type.
#include <cmath>

#include "kernels/forms/rounding.hpp"

namespace pitchwise::testing {
namespace {

using Choices = std::vector<std::string>;

constexpr Type integers[] = {u8, u16, u32, u64, s8, s16, s32, s64};
constexpr Type floats[] = {f16, bf16, f32, f64};

Choices to_float() { return {".rn", ".rz", ".rm", ".rp"}; }
Choices to_whole() { return {".rni", ".rzi", ".rmi", ".rpi"}; }
Choices optional(const char* modifier, bool allowed) {
  return allowed ? Choices{"", modifier} : Choices{""};
}

Type register_for(const Type& type) { return type.width == 8 ? b16 : type; }

std::string cvt(const std::string& modifiers, const Type& to, const Type& from) {
  return fmt::format("cvt{}.{}.{}", modifiers, to, from);
}

// A wider source register is cut, and a wider destination is extended as the type says.
void integer_to_integer(Forms& forms, const Type& to, const Type& from) {
  const bool loses = to.least() > from.least() || to.most() < from.most();
  for (const std::string& sat : optional(".sat", loses)) {
    const Reference reference = [to, from, clamp = !sat.empty()](const Case& in) {
      const Wide value = from.integer(in.a);
      return clamp ? to.clamp(value) : to.integer(static_cast<Bits>(value));
    };
    forms.add(cvt(sat, to, from), {register_for(from)}).gives(register_for(to), reference);
    if (to.width < 64 || from.width < 64)
      forms.add(cvt(sat, to, from), {b64}).gives(b64, reference);
  }
}

void integer_to_float(Forms& forms, const Type& to, const Type& from) {
  Choices all = to_float();
  if (to != bf16) all.emplace_back(".rn.sat");
  if (to == f32) all.emplace_back(".rz.ftz");
  for (const std::string& modifiers : all) {
    forms.add(cvt(modifiers, to, from), {modifiers == ".rz.ftz" ? b64 : register_for(from)})
        .gives(to, [=, finish = Finish(modifiers),
                    rounding = rounding_of(modifiers)](const Case& in) {
          return finish.result(to, rounded(to, static_cast<Real>(from.integer(in.a)), rounding));
        });
  }
}

void float_to_integer(Forms& forms, const Type& to, const Type& from) {
  Choices all = to_whole();
  if (from != bf16) all.emplace_back(".rzi.sat");
  if (from == f32) all.insert(all.end(), {".rmi.ftz", ".rpi.ftz"});
  for (const std::string& modifiers : all) {
    forms.add(cvt(modifiers, to, from), {from})
        .gives(has(modifiers, "sat") ? b64 : register_for(to),
               [=, ftz = has(modifiers, "ftz"), rounding = rounding_of(modifiers)](const Case& in) {
                 if (from.is_nan(in.a)) {
                   return to.integer(from == f64 || to.width == 64 ? to.sign() : 0);
                 }
                 const Real whole = to_integral(real(from, from.flush(in.a, ftz)), rounding);
                 return to.clamp(static_cast<Wide>(std::clamp(whole, -0x1p64L, 0x1p64L)));
               });
  }
}

/// In a conversion, .ftz concerns only the ends that are f32, and hardware ignores it for f16.
Reference converted(const std::string& modifiers, const Type& to, const Type& from) {
  Finish finish(modifiers);
  const bool flush_operand = finish.ftz && from == f32 && to != f16;
  finish.ftz = finish.ftz && to == f32;
  return [=, rounding = rounding_of(modifiers)](const Case& in) {
    const Real value = real(from, from.flush(in.a, flush_operand));
    return finish.result(to, finish.judged(to, rounding, rounded(to, value, rounding),
                                           rounded(to, value, Rounding::to_zero)));
  };
}

void float_to_float(Forms& forms, const Type& to, const Type& from) {
  const Choices extras = spellings(
      {optional(".ftz", to == f32 || from == f32), optional(".sat", to != bf16 && from != bf16)});
  const bool exact = to == from || to.width > from.width;
  for (const std::string& modifiers : spellings({exact ? Choices{""} : to_float(), extras})) {
    forms.add(cvt(modifiers, to, from), {from}).gives(to, converted(modifiers, to, from));
  }
  if (to != from) return;
  for (const std::string& modifiers : spellings({to_whole(), extras})) {
    forms.add(cvt(modifiers, to, from), {from})
        .gives(to,
               [=, finish = Finish(modifiers), rounding = rounding_of(modifiers)](const Case& in) {
                 const Real whole = to_integral(real(to, finish.operands(to, in).a), rounding);
                 return finish.result(to, rounded(to, whole));
               });
  }
}

// The first operand goes to the upper half.
void narrow_and_pack(Forms& forms, const Type& to, const Type& pair) {
  for (const std::string& modifiers :
       spellings({{".rn", ".rz"}, {"", ".relu"}, {"", ".satfinite"}})) {
    const Reference one = converted(modifiers, to, f32);
    if (modifiers.size() > 3) forms.add(cvt(modifiers, to, f32), {f32}).gives(to, one);
    forms.add(cvt(modifiers, pair, f32), {f32, f32}).gives(pair, [=](const Case& in) {
      return lanewise(pair, [&](const Case& upper) { return one({upper.a != 0 ? in.a : in.b}); })(
          {Bits{1} << 16});
    });
  }
}

void to_tf32(Forms& forms) {
  constexpr Type digits{"tf32", Kind::floating, 19, 10};
  constexpr Type held{"tf32", Kind::floating, 32, 23, 1, "b32"};
  for (const char* modifiers : {".rna", ".rna.satfinite", ".rn", ".rz", ".rn.relu", ".rz.relu"}) {
    forms.add(cvt(modifiers, held, f32), {f32})
        .gives(held, [one = converted(modifiers, digits, f32)](const Case& in) {
          Wanted wanted = one(in);
          wanted.bits <<= 13;
          wanted.open <<= 13;
          wanted.fixed <<= 13;
          return wanted;
        });
  }
}

/// An 8-bit float, by the list of its values.
struct Quarter {
  const char* pair;
  unsigned mantissa;
  Bits largest;

  [[nodiscard]] Real value(Bits code) const {
    if ((code & 0x80) != 0) return -value(code & 0x7f);
    if (code > largest) return code == 0x7c ? INFINITY : NAN;
    const int bias = (1 << (6 - mantissa)) - 1;
    const int exponent = static_cast<int>(code >> mantissa);
    const Real fraction = static_cast<Real>(code & ones(mantissa)) / (1 << mantissa);
    return exponent == 0 ? std::ldexp(fraction, 1 - bias)
                         : std::ldexp(1 + fraction, exponent - bias);
  }

  [[nodiscard]] Bits nearest(Real wanted, bool relu) const {
    if (std::isnan(wanted)) return 0x7f;
    if (std::signbit(wanted)) return relu ? 0 : 0x80 | nearest(-wanted, false);
    Bits code = 0;
    for (Bits step = 64; step > 0; step /= 2) {
      if (code + step <= largest && value(code + step) <= wanted) code += step;
    }
    if (code == largest) return code;
    const Real middle = (value(code) + value(code + 1)) / 2;
    return wanted > middle || (wanted == middle && code % 2 == 1) ? code + 1 : code;
  }
};

void quarters(Forms& forms, const Quarter& quarter, bool relu) {
  const char* modifier = relu ? ".relu" : "";
  const auto packed = [=](const Type& from, Bits upper, Bits lower) {
    return quarter.nearest(real(from, upper), relu) << 8 | quarter.nearest(real(from, lower), relu);
  };
  const std::string narrow = fmt::format("cvt.rn.satfinite{}.{}", modifier, quarter.pair);
  forms.add(narrow + ".f32", {f32, f32}).gives(b16, [=](const Case& in) {
    return packed(f32, in.a, in.b);
  });
  for (const Type& halves : {f16x2, bf16x2}) {
    forms.add(fmt::format("{}.{}", narrow, halves), {halves}).gives(b16, [=](const Case& in) {
      return packed(halves, halves.lane(in.a, 1), halves.lane(in.a, 0));
    });
    const Reference widened = lanewise(halves, [=, finish = Finish(modifier)](const Case& in) {
      return finish.result(halves, rounded(halves, quarter.value(in.a)));
    });
    forms.add(fmt::format("cvt.rn{}.{}.{}", modifier, halves, quarter.pair), {b16})
        .gives(halves, [=](const Case& in) {
          return widened({u8.lane(in.a, 1) << 16 | u8.lane(in.a, 0)});
        });
  }
}

void clamp_and_pack(Forms& forms, Kind kind, unsigned width) {
  const Type part{"", kind, width};
  const bool fills = width == 16;
  forms
      .add(fmt::format("cvt.pack.sat.{}{}.s32{}", part.is_signed() ? 's' : 'u', width,
                       fills ? "" : ".b32"),
           fills ? std::vector{s32, s32} : std::vector{s32, s32, b32})
      .gives(u32, [=](const Case& in) {
        const auto field = [&](Bits bits) {
          return static_cast<Bits>(part.clamp(s32.integer(bits))) & part.mask();
        };
        return (in.c << width | field(in.a)) << width | field(in.b);
      });
}

}  // namespace

void conversion_forms(Forms& forms) {
  for (const Type& integer : integers) {
    for (const Type& from : integers) integer_to_integer(forms, integer, from);
    for (const Type& floating : floats) {
      integer_to_float(forms, floating, integer);
      float_to_integer(forms, integer, floating);
    }
  }
  for (const Type& to : floats) {
    for (const Type& from : floats) float_to_float(forms, to, from);
  }
  narrow_and_pack(forms, f16, f16x2);
  narrow_and_pack(forms, bf16, bf16x2);
  to_tf32(forms);
  for (const bool relu : {false, true}) {
    quarters(forms, {"e4m3x2", 3, 0x7e}, relu);
    quarters(forms, {"e5m2x2", 2, 0x7b}, relu);
  }
  for (const unsigned width : {2U, 4U, 8U, 16U}) {
    clamp_and_pack(forms, Kind::unsigned_integer, width);
    clamp_and_pack(forms, Kind::signed_integer, width);
  }
}

}  // namespace pitchwise::testing
