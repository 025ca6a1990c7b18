// mov, the ways to write a constant, and one thread's flow of control.
#include <array>
#include <bit>

#include "kernels/forms/form.hpp"

namespace pitchwise::testing {
namespace {

void packing(Forms& forms, const Type& whole, const Type& part) {
  const unsigned count = whole.width / part.width;
  forms
      .add(fmt::format("mov.{} %d, {{%a, %b{}}};", whole, count == 4 ? ", %c, %x" : ""),
           std::vector(count, part))
      .gives(whole, [=](const Case& in) {
        return ((in.x << part.width | in.c) << part.width | in.b) << part.width | in.a;
      });
  Form& unpack = forms.add(
      fmt::format("mov.{} {{%d, %e{}}}, %a;", whole, count == 4 ? ", %f, %g" : ""), {whole});
  for (unsigned i = 0; i < count; ++i) {
    unpack.gives(part, [=](const Case& in) { return Wanted::exactly(part.lane(in.a, i)); });
  }
}

void constants(Forms& forms) {
  struct Constant {
    Type type;
    const char* text;
    Wide bits;
  };
  const Constant constants[] = {{pred, "1", 1},
                                {pred, "0", 0},
                                {s16, "-2", -2},
                                {u32, "0xFFfffffe", -2},
                                {u32, "017", 15},
                                {u32, "0b101", 5},
                                {u32, "12U", 12},
                                {u32, "WARP_SZ", 32},
                                {u64, "18446744073709551615", -1},
                                {s64, "-9223372036854775808", s64.least()},
                                {s32, "1 + 2 * 3 - (4 - 6)", 9},
                                {s32, "1 << 4 | 7 & ~2 ^ 1", 20},
                                {s32, "-7 / 2", -3},
                                {s32, "7 % 4", 3},
                                {s64, "-8 >> 1", -4},
                                {u64, "(.u64)-8 >> 60", 15},
                                {s32, "-1 < 0 ? 5 : 6", 5},
                                {s32, "-1 < 0U ? 5 : 6", 6},
                                {s32, "!0 + (2 && 0) + (0 || 3) + (2 >= 2) + (1 != 1)", 3},
                                {f32, "0f7F800001", 0x7f80'0001},
                                {f32, "0F80000000", 0x8000'0000},
                                {f32, "0.1", std::bit_cast<std::uint32_t>(0.1F)},
                                {f32, "0d3FF8000000000000", std::bit_cast<std::uint32_t>(1.5F)},
                                {b32, "0f3F800000", 0x3f80'0000},
                                {f64, "0D0000000000000001", 1},
                                {f64, "-2.5e-3", std::bit_cast<Bits>(-2.5e-3)},
                                {f64, "1.0 / 4.0 + 2.", std::bit_cast<Bits>(2.25)}};
  for (const Constant& constant : constants) {
    forms.add(fmt::format("mov.{} %d, {};", constant.type, constant.text), {})
        .gives(constant.type, [bits = static_cast<Bits>(constant.bits)](const Case&) {
          return Wanted::exactly(bits);
        });
  }
}

Wanted zero(const Case& /*in*/) { return 0; }
Wanted first(const Case& in) { return Wanted::exactly(in.a); }
Wanted second(const Case& in) { return Wanted::exactly(in.b); }

}  // namespace

void move_forms(Forms& forms) {
  for (const Type& type : {pred, b16, b32, b64, u16, u32, u64, s16, s32, s64, f32, f64}) {
    forms.add(fmt::format("mov.{}", type), {type}).gives(type, first);
  }
  for (const auto& [to, from] : {std::pair{f32, s32}, {u64, f64}, {b16, f16}}) {
    forms.add(fmt::format("mov.b{}", to.width), {from}).gives(to, first);
  }
  for (const auto& [whole, part] : {std::pair{b32, b16},
                                    {b32, f16},
                                    {b64, b16},
                                    {b64, b32},
                                    {b64, f32},
                                    {b32, u8},
                                    {b16, u8}}) {
    packing(forms, whole, part);
  }
  forms.add("mov.b64 {_, %d}, %a;", {b64}).gives(b32, [](const Case& in) { return in.a >> 32; });
  forms.add("mov.b32 %d, {%a, 5};", {b16}).gives(b32, [](const Case& in) {
    return 5 << 16 | in.a;
  });
  forms
      .add(".reg .v2 .b32 %v; mov.v2.b32 %v, {%a, %b}; mov.b32 %d, %v.x; mov.b32 %e, %v.y;",
           {b32, b32})
      .gives(b32, first)
      .gives(b32, second);
  forms.add("mov.b32 %d, %a; { .reg .b32 %d; mov.b32 %d, %b; mov.b32 %e, %d; }", {b32, b32})
      .gives(b32, first)
      .gives(b32, second);
  forms.add("mov.v4.u32 {%d, %e, %f, %g}, %tid;", {})
      .gives(u32, [](const Case& in) { return in.thread; })
      .gives(u32, zero)
      .gives(u32, zero)
      .gives(u32, zero);
  forms.add(".reg .v4 .u32 %v; mov.v4.u32 %v, %ntid; mad.lo.u32 %d, %v.z, 1000, %v.x;", {})
      .gives(u32, [](const Case&) { return 1000 + block_threads; });
  forms
      .add(
          ".reg .b128 %p, %q; mov.b128 %p, {%a, %b, %c, %x}; mov.b128 %q, %p; mov.b128 {%d, %e}, "
          "%q;",
          {b32, b32, b32, b32})
      .gives(b64, [](const Case& in) { return in.b << 32 | in.a; })
      .gives(b64, [](const Case& in) { return in.x << 32 | in.c; });
  constants(forms);
}

void control_forms(Forms& forms) {
  // First, since a barrier that follows an exit is not one for the whole block.
  forms
      .add("add.cc.u32 %d, 0, 0; @%c add.cc.u32 %d, %a, %b; bar.sync 0; addc.u32 %d, 0, 0;",
           {u32, u32, pred})
      .gives(u32, [](const Case& in) { return in.c * ((in.a + in.b) >> 32); });
  const Reference either = [](const Case& in) { return in.c != 0 ? in.a : in.b; };
  for (const char* code :
       {"@%c mov.b32 %d, %a; @!%c mov.b32 %d, %b;",
        "mov.b32 %d, %a; @%c bra done; mov.b32 %d, %b; done:",
        "@!%c bra other; mov.b32 %d, %a; bra.uni done; other: mov.b32 %d, %b; done:",
        "st.local.b32 [%local], %b; @%c st.local.b32 [%local], %a; ld.local.b32 %d, [%local];",
        // What is not executed cannot fault.
        ".reg .b64 %p; st.b32 [%global], %a; selp.b64 %p, %global, 0, %c; mov.b32 %d, %b; "
        "@%c ld.b32 %d, [%p];",
        ".reg .pred %p; selp.b32 %d, %a, %b, %c; setp.gt.u32 %p, %thread, 99; @%p trap; @%p "
        "exit;"}) {
    forms.add(code, {b32, b32, pred}).gives(b32, either);
  }
  forms
      .add(
          "cases: .branchtargets zero, one, done, one; rem.u32 %d, %a, 4; brx.idx %d, cases; "
          "zero: add.u32 %d, %d, 10; one: add.u32 %d, %d, 100; done:",
          {u32})
      .gives(u32, [](const Case& in) { return std::array{110, 101, 2, 103}[in.a % 4]; });
  forms
      .add(
          ".reg .pred %p; and.b32 %a, %a, 15; mov.u32 %d, 0; again: add.u32 %d, %d, %b; "
          "sub.s32 %a, %a, 1; setp.ge.s32 %p, %a, 0; @%p bra again;",
          {b32, u32})
      .gives(u32, [](const Case& in) { return ((in.a % 16) + 1) * in.b; });
  // A loop with two ways in.
  forms
      .add(
          ".reg .pred %p; and.b32 %d, %a, 15; @%b bra twice; once: add.u32 %d, %d, 1; "
          "twice: shl.b32 %d, %d, 1; setp.lt.u32 %p, %d, 100; @%p bra once;",
          {b32, pred})
      .gives(u32, [](const Case& in) {
        Bits value = ((in.a % 16) + 1 - in.b) * 2;
        while (value < 100) value = (value + 1) * 2;
        return value;
      });
}

}  // namespace pitchwise::testing
