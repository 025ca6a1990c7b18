// Logic, shifts and fields. Most references say where each bit of the result comes from.
#include <array>
#include <bit>

#include "kernels/forms/form.hpp"

namespace pitchwise::testing {
namespace {

Reference bitwise(const Type& type, const std::function<bool(const Case&, Bits position)>& rule) {
  return [=](const Case& in) {
    Bits bits = 0;
    for (Bits i = 0; i < type.width; ++i) bits |= Bits{rule(in, i)} << i;
    return bits;
  };
}

void logic(Forms& forms, const Type& type) {
  const auto define = [&](const char* opcode, std::size_t operands, Reference reference) {
    forms.add(fmt::format("{}.{}", opcode, type), std::vector(operands, type))
        .gives(type, std::move(reference));
  };
  define("and", 2, [](const Case& in) { return in.a & in.b; });
  define("or", 2, [](const Case& in) { return in.a | in.b; });
  define("xor", 2, [](const Case& in) { return in.a ^ in.b; });
  define("not", 1, [](const Case& in) { return ~in.a; });
  if (type != pred) define("cnot", 1, [](const Case& in) { return in.a == 0; });
}

void shift(Forms& forms, bool left, const Type& type) {
  const auto shifted = [=](Bits value, Bits by) -> Wide {
    if (left) return by < 64 ? value << by : 0;
    return type.integer(value) >> std::min<Bits>(by, 64);
  };
  const std::string opcode = fmt::format("{}.{}", left ? "shl" : "shr", type);
  forms.add(opcode, {type, count32}).gives(type, [=](const Case& in) {
    return shifted(in.a, in.b);
  });
  for (const unsigned by : {type.width - 1, type.width}) {
    forms.add(fmt::format("{} %d, %a, {};", opcode, by), {type}).gives(type, [=](const Case& in) {
      return shifted(in.a, by);
    });
  }
}

Bits field_count(const Type& type, Bits operand) {
  return type.width == 64 ? operand : operand & 255;
}

void counts(Forms& forms, const Type& type) {
  forms.add(fmt::format("popc.{}", type), {type}).gives(u32, [](const Case& in) {
    return std::popcount(in.a);
  });
  forms.add(fmt::format("clz.{}", type), {type}).gives(u32, [=](const Case& in) {
    return Wide{type.width} - std::bit_width(in.a);
  });
  forms.add(fmt::format("brev.{}", type), {type})
      .gives(type,
             bitwise(type, [=](const Case& in, Bits i) { return bit(in.a, type.width - 1 - i); }));
  forms.add(fmt::format("bfi.{}", type), {type, type, count32, count32})
      .gives(type, bitwise(type, [=](const Case& in, Bits i) {
               const Bits start = field_count(type, in.c);
               return i >= start && i - start < field_count(type, in.x) ? bit(in.a, i - start)
                                                                        : bit(in.b, i);
             }));
}

void fields(Forms& forms, const Type& type) {
  const Bits top = type.width - 1;
  forms.add(fmt::format("bfe.{}", type), {type, count32, count32})
      .gives(type, bitwise(type, [=](const Case& in, Bits i) {
               const Bits start = field_count(type, in.b);
               const Bits length = field_count(type, in.c);
               if (i < length && start + i <= top) return bit(in.a, start + i);
               return type.is_signed() && length != 0 &&
                      bit(in.a, std::min(start + length - 1, top));
             }));
  for (const bool as_shift : {false, true}) {
    forms.add(fmt::format("bfind{}.{}", as_shift ? ".shiftamt" : "", type), {type})
        .gives(u32, [=](const Case& in) -> Wide {
          const Bits telling = type.integer(in.a) < 0 ? ~in.a & type.mask() : in.a;
          const Wide highest = Wide{std::bit_width(telling)} - 1;
          return as_shift && highest >= 0 ? top - highest : highest;
        });
  }
}

void limited_counts(Forms& forms, const std::string& mode) {
  const auto limit = [clamp = mode == "clamp"](Bits count) {
    return clamp ? std::min<Bits>(count, 32) : count % 32;
  };
  forms.add("shf.l." + mode + ".b32", {b32, b32, count32}).gives(b32, [=](const Case& in) {
    return (in.b << 32 | in.a) << limit(in.c) >> 32;
  });
  forms.add("shf.r." + mode + ".b32", {b32, b32, count32}).gives(b32, [=](const Case& in) {
    return (in.b << 32 | in.a) >> limit(in.c);
  });
  forms.add("bmsk." + mode + ".b32", {count32, count32})
      .gives(b32, bitwise(b32, [=](const Case& in, Bits i) {
               return i >= limit(in.a) && i - limit(in.a) < limit(in.b);
             }));
  for (const Type& type : {u32, s32}) {
    forms.add(fmt::format("szext.{}.{}", mode, type), {type, count32})
        .gives(type, bitwise(type, [=](const Case& in, Bits i) {
                 const Bits kept = limit(in.b);
                 return i < kept ? bit(in.a, i) : type.is_signed() && bit(in.a, kept - 1);
               }));
  }
}

/// Each hexadecimal digit of the selector picks a byte, or with 8 added, spreads its sign.
Bits permuted(const Case& in, Bits selector) {
  Bits bits = 0;
  for (unsigned i = 0; i < 4; ++i) {
    const auto digit = static_cast<unsigned>(selector >> (4 * i) & 15);
    const Bits byte = u8.lane(in.b << 32 | in.a, digit % 8);
    bits |= (digit < 8 ? byte : (byte >> 7) * 255) << (8 * i);
  }
  return bits;
}

void permutations(Forms& forms) {
  forms.add("prmt.b32", {b32, b32, b32}).gives(b32, [](const Case& in) {
    return permuted(in, in.c);
  });
  forms.add("prmt.b32 %d, %a, %b, 0x7c18;", {b32, b32}).gives(b32, [](const Case& in) {
    return permuted(in, 0x7c18);
  });
  const std::pair<const char*, std::array<Bits, 4>> modes[] = {
      {"f4e", {0x3210, 0x4321, 0x5432, 0x6543}}, {"b4e", {0x5670, 0x6701, 0x7012, 0x0123}},
      {"rc8", {0x0000, 0x1111, 0x2222, 0x3333}}, {"ecl", {0x3210, 0x3211, 0x3222, 0x3333}},
      {"ecr", {0x0000, 0x1110, 0x2210, 0x3210}}, {"rc16", {0x1010, 0x3232, 0x1010, 0x3232}}};
  for (const auto& mode : modes) {
    forms.add(fmt::format("prmt.b32.{}", mode.first), {b32, b32, b32})
        .gives(b32, [=](const Case& in) { return permuted(in, mode.second[in.c % 4]); });
  }
}

void truth_tables(Forms& forms) {
  for (const Bits table : {0U, 1U, 2U, 4U, 8U, 16U, 32U, 64U, 128U, 0x1aU, 0x96U, 0xe8U, 255U}) {
    forms.add(fmt::format("lop3.b32 %d, %a, %b, %c, {:#x};", table), {b32, b32, b32})
        .gives(b32, bitwise(b32, [=](const Case& in, Bits i) {
                 return bit(table, (in.a >> i & 1) << 2 | (in.b >> i & 1) << 1 | (in.c >> i & 1));
               }));
  }
}

}  // namespace

void bit_forms(Forms& forms) {
  for (const Type& type : {pred, b16, b32, b64}) logic(forms, type);
  for (const Type& type : {b16, b32, b64}) shift(forms, true, type);
  for (const Type& type : {b16, b32, b64, u16, u32, u64, s16, s32, s64}) shift(forms, false, type);
  for (const Type& type : {b32, b64}) counts(forms, type);
  for (const Type& type : {u32, u64, s32, s64}) fields(forms, type);
  for (const char* mode : {"clamp", "wrap"}) limited_counts(forms, mode);
  permutations(forms);
  truth_tables(forms);
}

}  // namespace pitchwise::testing
