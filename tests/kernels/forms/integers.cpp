// Integer arithmetic, worked out in a type that is wide enough never to wrap.
#include "kernels/forms/form.hpp"

namespace pitchwise::testing {
namespace {

using Arithmetic = std::function<Wide(Wide a, Wide b, Wide c)>;

void define(Forms& forms, const std::string& opcode, const Type& type, std::size_t operands,
            const Arithmetic& arithmetic) {
  forms.add(fmt::format("{}.{}", opcode, type), std::vector(operands, type))
      .gives(type, lanewise(type, [=](const Case& in) {
               return arithmetic(type.integer(in.a), type.integer(in.b), type.integer(in.c));
             }));
}

Wide absolute(Wide value) { return value < 0 ? -value : value; }

/// Modulo 2^128, which only the largest u64 reach.
Wide product(Wide a, Wide b) {
  __extension__ using Unsigned = unsigned __int128;
  return static_cast<Wide>(static_cast<Unsigned>(a) * static_cast<Unsigned>(b));
}

void basic(Forms& forms, const Type& type) {
  const unsigned width = type.width;
  define(forms, "add", type, 2, [](Wide a, Wide b, Wide) { return a + b; });
  define(forms, "min", type, 2, [](Wide a, Wide b, Wide) { return std::min(a, b); });
  define(forms, "max", type, 2, [](Wide a, Wide b, Wide) { return std::max(a, b); });
  if (type.lanes > 1) return;
  define(forms, "sub", type, 2, [](Wide a, Wide b, Wide) { return a - b; });
  define(forms, "mul.lo", type, 2, [](Wide a, Wide b, Wide) { return product(a, b); });
  define(forms, "mul.hi", type, 2, [=](Wide a, Wide b, Wide) { return product(a, b) >> width; });
  define(forms, "mad.lo", type, 3,
         [](Wide a, Wide b, Wide c) { return static_cast<Bits>(product(a, b)) + c; });
  define(forms, "mad.hi", type, 3,
         [=](Wide a, Wide b, Wide c) { return (product(a, b) >> width) + c; });
  define(forms, "sad", type, 3, [](Wide a, Wide b, Wide c) { return absolute(a - b) + c; });
  if (!type.is_signed()) return;
  define(forms, "neg", type, 1, [](Wide a, Wide, Wide) { return -a; });
  define(forms, "abs", type, 1, [](Wide a, Wide, Wide) { return absolute(a); });
}

// The ISA leaves division by zero to the machine. Ours gives all ones.
void division(Forms& forms, const Type& type) {
  const Arithmetic quotient = [](Wide a, Wide b, Wide) { return b == 0 ? -1 : a / b; };
  const Arithmetic remainder = [](Wide a, Wide b, Wide) { return b == 0 ? -1 : a % b; };
  for (const auto& [opcode, arithmetic] : {std::pair{"div", quotient}, {"rem", remainder}}) {
    define(forms, opcode, type, 2, arithmetic);
    for (const int divisor : {0, -1, 7}) {
      forms.add(fmt::format("{}.{} %d, %a, {};", opcode, type, divisor), {type})
          .gives(type, [type, divisor, divide = arithmetic](const Case& in) {
            return divide(type.integer(in.a), type.integer(static_cast<Bits>(divisor)), 0);
          });
    }
  }
}

void widening(Forms& forms, const Type& type, const Type& wide) {
  const auto full = [=](const Case& in) { return type.integer(in.a) * type.integer(in.b); };
  forms.add(fmt::format("mul.wide.{}", type), {type, type}).gives(wide, full);
  forms.add(fmt::format("mad.wide.{}", type), {type, type, wide}).gives(wide, [=](const Case& in) {
    return full(in) + in.c;
  });
}

void clamping(Forms& forms) {
  define(forms, "add.sat", s32, 2, [](Wide a, Wide b, Wide) { return s32.clamp(a + b); });
  define(forms, "sub.sat", s32, 2, [](Wide a, Wide b, Wide) { return s32.clamp(a - b); });
  define(forms, "mad.hi.sat", s32, 3,
         [](Wide a, Wide b, Wide c) { return s32.clamp((a * b >> 32) + c); });
  for (const Type& type : {s32, s16x2}) {
    define(forms, "min.relu", type, 2,
           [](Wide a, Wide b, Wide) { return std::max<Wide>(std::min(a, b), 0); });
    define(forms, "max.relu", type, 2,
           [](Wide a, Wide b, Wide) { return std::max<Wide>({a, b, 0}); });
  }
}

void products_of_24_bits(Forms& forms, const Type& type) {
  const auto full = [narrow = Type{"", type.kind, 24}](Wide a, Wide b) {
    return narrow.integer(static_cast<Bits>(a)) * narrow.integer(static_cast<Bits>(b));
  };
  define(forms, "mul24.lo", type, 2, [=](Wide a, Wide b, Wide) { return full(a, b); });
  define(forms, "mul24.hi", type, 2, [=](Wide a, Wide b, Wide) { return full(a, b) >> 16; });
  define(forms, "mad24.lo", type, 3, [=](Wide a, Wide b, Wide c) { return full(a, b) + c; });
  define(forms, "mad24.hi", type, 3,
         [=](Wide a, Wide b, Wide c) { return (full(a, b) >> 16) + c; });
  if (!type.is_signed()) return;
  define(forms, "mad24.hi.sat", type, 3,
         [=](Wide a, Wide b, Wide c) { return s32.clamp((full(a, b) >> 16) + c); });
}

void dot_products(Forms& forms, const Type& left, const Type& right) {
  const Type sum = left.is_signed() || right.is_signed() ? s32 : u32;
  const auto define_dot = [&](const char* opcode, unsigned terms, unsigned first_byte) {
    const Type part{"", left.kind, 32 / terms};
    const Type byte{"", right.kind, 8};
    forms.add(fmt::format("{}.{}.{}", opcode, left, right), {left, right, sum})
        .gives(sum, [=](const Case& in) {
          Wide total = in.c;
          for (unsigned i = 0; i < terms; ++i) {
            total +=
                part.integer(part.lane(in.a, i)) * byte.integer(byte.lane(in.b, first_byte + i));
          }
          return total;
        });
  };
  define_dot("dp4a", 4, 0);
  define_dot("dp2a.lo", 2, 0);
  define_dot("dp2a.hi", 2, 2);
}

/// Three words, of which the last is only the carry or the borrow.
void carries(Forms& forms, const Type& type) {
  using Word = std::function<Wide(const Case&)>;
  const auto chain = [&](const char* code, const Word& low, const Word& middle) {
    const Word carried = [=](const Case& in) { return middle(in) + (low(in) >> type.width); };
    forms.add(fmt::format(fmt::runtime(code), type), {type, type, type, type})
        .gives(type, low)
        .gives(type, carried)
        .gives(type, [=](const Case& in) { return carried(in) >> type.width; });
  };
  const auto half = [=](const Case& in, unsigned index) {
    return product(type.integer(in.a), type.integer(in.b)) >> (index * type.width) & type.mask();
  };
  chain(
      "add.cc.{0} %d, %c, %x; addc.cc.{0} %e, %a, %b; addc.{0} %f, 0, 0;",
      [](const Case& in) { return Wide{in.c} + in.x; },
      [](const Case& in) { return Wide{in.a} + in.b; });
  chain(
      "sub.cc.{0} %d, %c, %x; subc.cc.{0} %e, %a, %b; subc.{0} %f, 0, 0;",
      [](const Case& in) { return Wide{in.c} - in.x; },
      [](const Case& in) { return Wide{in.a} - in.b; });
  chain(
      "mad.lo.cc.{0} %d, %a, %b, %c; madc.hi.cc.{0} %e, %a, %b, %x; madc.lo.{0} %f, 0, 0, 0;",
      [=](const Case& in) { return half(in, 0) + in.c; },
      [=](const Case& in) { return half(in, 1) + in.x; });
  chain(
      "mad.hi.cc.{0} %d, %a, %b, %c; madc.lo.cc.{0} %e, %a, %b, %x; madc.hi.{0} %f, 0, 0, 0;",
      [=](const Case& in) { return half(in, 1) + in.c; },
      [=](const Case& in) { return half(in, 0) + in.x; });
  // Only .cc changes the flag.
  chain(
      "add.cc.{0} %d, %c, %x; addc.{0} %e, %a, %a; add.{0} %e, %b, %b; addc.cc.{0} %e, %a, %b; "
      "addc.{0} %f, 0, 0;",
      [](const Case& in) { return Wide{in.c} + in.x; },
      [](const Case& in) { return Wide{in.a} + in.b; });
}

}  // namespace

void integer_forms(Forms& forms) {
  for (const Type& type : {u16, u32, u64, s16, s32, s64, u16x2, s16x2}) basic(forms, type);
  for (const auto& [type, wide] : {std::pair{u16, u32}, {s16, s32}, {u32, u64}, {s32, s64}}) {
    widening(forms, type, wide);
  }
  clamping(forms);
  for (const Type& type : {u32, s32}) {
    products_of_24_bits(forms, type);
    for (const Type& other : {u32, s32}) dot_products(forms, type, other);
  }
  for (const Type& type : {u32, s32, u64, s64}) carries(forms, type);
}

void division_forms(Forms& forms) {
  for (const Type& type : {u16, u32, u64, s16, s32, s64}) division(forms, type);
}

}  // namespace pitchwise::testing
