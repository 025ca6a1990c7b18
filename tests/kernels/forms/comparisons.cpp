// Comparing, testing and selecting.
#include <cmath>
#include <span>

#include "kernels/forms/rounding.hpp"

namespace pitchwise::testing {
namespace {

enum Outcome : std::uint8_t { less = 1, equal = 2, greater = 4, unordered = 8 };

struct Comparison {
  const char* name;
  int holds_for;
};

// Untyped bits take the first 2, signed integers 6, and unsigned ones 10.
constexpr Comparison for_integers[] = {
    {"eq", equal},   {"ne", less | greater},  {"lt", less}, {"le", less | equal},
    {"gt", greater}, {"ge", greater | equal}, {"lo", less}, {"ls", less | equal},
    {"hi", greater}, {"hs", greater | equal}};
constexpr Comparison for_floats[] = {{"eq", equal},
                                     {"ne", less | greater},
                                     {"lt", less},
                                     {"le", less | equal},
                                     {"gt", greater},
                                     {"ge", greater | equal},
                                     {"equ", equal | unordered},
                                     {"neu", less | greater | unordered},
                                     {"ltu", less | unordered},
                                     {"leu", less | equal | unordered},
                                     {"gtu", greater | unordered},
                                     {"geu", greater | equal | unordered},
                                     {"num", less | equal | greater},
                                     {"nan", unordered}};

std::span<const Comparison> comparisons_of(const Type& type) {
  if (type.is_float()) return for_floats;
  if (type.kind == Kind::untyped) return {for_integers, 2};
  return {for_integers, type.is_signed() ? 6U : 10U};
}

/// A comparison of one lane, and the logic that joins it to %c.
struct Test {
  Comparison comparison;
  Type type;
  bool ftz = false;
  std::string_view logic = {};
  bool negate_c = false;

  [[nodiscard]] Real value(Bits bits, unsigned lane) const {
    bits = type.lane(bits, lane);
    return type.is_float() ? real(type, type.flush(bits, ftz))
                           : static_cast<Real>(type.integer(bits));
  }

  [[nodiscard]] bool operator()(const Case& in, unsigned lane, bool complement = false) const {
    const Real a = value(in.a, lane);
    const Real b = value(in.b, lane);
    Outcome outcome = a == b ? equal : unordered;
    if (a < b) outcome = less;
    if (a > b) outcome = greater;
    const bool holds = ((comparison.holds_for & outcome) != 0) != complement;
    const bool c = (in.c != 0) != negate_c;
    if (logic == ".and") return holds && c;
    if (logic == ".or") return holds || c;
    return logic == ".xor" ? holds != c : holds;
  }

  Form& add(Forms& forms, const char* name, const std::string& result_type,
            const char* results) const {
    const std::string code = fmt::format("{}.{}{}{}{}.{} {}, %a, %b", name, comparison.name, logic,
                                         ftz ? ".ftz" : "", result_type, type, results);
    if (logic.empty()) return forms.add(code + ";", {type, type});
    return forms.add(code + (negate_c ? ", !%c;" : ", %c;"), {type, type, pred});
  }
};

void setp(Forms& forms, const Test& test) {
  const bool packed = test.type.lanes == 2;
  const bool small_float = test.type.is_float() && test.type.width == 16;
  const bool both = packed || (!small_float && !test.logic.empty());
  Form& form = test.add(forms, "setp", "", both ? "%d|%e" : "%d");
  form.gives(pred, [=](const Case& in) { return test(in, 0); });
  if (both) form.gives(pred, [=](const Case& in) { return test(in, packed ? 1 : 0, !packed); });
}

void set(Forms& forms, const Test& test, const Type& result) {
  const unsigned width = result.bytes() * 8 / test.type.lanes;
  const Bits yes = result.is_float() ? result.one() : ones(width);
  test.add(forms, "set", fmt::format(".{}", result), "%d").gives(result, [=](const Case& in) {
    Bits bits = 0;
    for (unsigned i = 0; i < test.type.lanes; ++i) bits |= test(in, i) ? yes << (i * width) : 0;
    return bits;
  });
}

std::vector<Type> results_of_set(const Type& type) {
  if (type.lanes == 2) return {type, u32, s32};
  if (type == f16 || type == bf16) return {type, u16, s16, u32, s32};
  return {u32, s32, f32, f16, bf16};
}

// Modifiers take turns: all their combinations would be thousands.
void compare(Forms& forms, const Type& type) {
  const bool flushes = type == f32 || type.mantissa == f16.mantissa;
  const auto comparisons = comparisons_of(type);
  const auto any = [&] { return comparisons[forms.all.size() * 5 % comparisons.size()]; };
  for (const Comparison& comparison : comparisons) {
    setp(forms, {comparison, type});
    if (flushes) setp(forms, {comparison, type, true});
  }
  const std::vector<Type> results = results_of_set(type);
  for (const Type& result : results) set(forms, {any(), type}, result);
  if (flushes) set(forms, {comparisons[0], type, true}, results[0]);
  for (const char* logic : {".and", ".or", ".xor"}) {
    setp(forms, {any(), type, false, logic, forms.all.size() % 3 == 0});
    set(forms, {any(), type, false, logic, forms.all.size() % 3 == 0}, results[0]);
  }
}

void select(Forms& forms, const Type& type) {
  forms.add(fmt::format("selp.{}", type), {type, type, pred}).gives(type, [](const Case& in) {
    return Wanted::exactly(in.c != 0 ? in.a : in.b);
  });
  forms.add(fmt::format("slct.{}.s32", type), {type, type, s32}).gives(type, [](const Case& in) {
    return Wanted::exactly(s32.integer(in.c) >= 0 ? in.a : in.b);
  });
  for (const bool ftz : {false, true}) {
    forms.add(fmt::format("slct{}.{}.f32", ftz ? ".ftz" : "", type), {type, type, f32})
        .gives(type, [=](const Case& in) {
          return Wanted::exactly(real(f32, f32.flush(in.c, ftz)) >= 0 ? in.a : in.b);
        });
  }
}

void classify(Forms& forms, const Type& type) {
  const auto define = [&](const char* name, Bits least, Bits most, bool zero) {
    forms.add(fmt::format("testp.{}.{}", name, type), {type}).gives(pred, [=](const Case& in) {
      const Bits size = type.magnitude(in.a);
      return size == 0 ? zero : size >= least && size <= most;
    });
  };
  const Bits infinity = type.infinity();
  define("finite", 1, infinity - 1, true);
  define("infinite", infinity, infinity, false);
  define("number", 1, infinity, true);
  define("notanumber", infinity + 1, type.canonical_nan(), false);
  define("normal", ones(type.mantissa) + 1, infinity - 1, true);  // the ISA counts zero in
  define("subnormal", 1, ones(type.mantissa), false);
}

}  // namespace

void comparison_forms(Forms& forms) {
  for (const Type& type : {b16, b32, b64, u16, u32, u64, s16, s32, s64, f32, f64}) {
    compare(forms, type);
    select(forms, type);
  }
  for (const Type& type : {f16, f16x2, bf16, bf16x2}) compare(forms, type);
  for (const Type& type : {f32, f64}) classify(forms, type);
}

}  // namespace pitchwise::testing
