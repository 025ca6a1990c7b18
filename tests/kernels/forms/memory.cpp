// Loads, stores and addresses. Each access is checked by whole words, through the plainest address.
#include <array>

#include "kernels/forms/address_modes.hpp"
#include "kernels/forms/form.hpp"

namespace pitchwise::testing {
namespace {

struct Access {
  Type type;
  unsigned count;
  Type held;  ///< the registers, which may be wider

  [[nodiscard]] unsigned bytes() const { return count * type.bytes(); }
  /// Within 16 bytes, and aligned to no more than need be.
  [[nodiscard]] unsigned offset() const { return bytes() % 16; }
  [[nodiscard]] std::string suffix() const {
    return count == 1 ? fmt::format(".{}", type) : fmt::format(".v{}.{}", count, type);
  }
  [[nodiscard]] std::string registers(std::string_view names) const {
    std::string list = fmt::format("%{}", names[0]);
    for (unsigned i = 1; i < count; ++i) list += fmt::format(", %{}", names[i]);
    return count == 1 ? list : "{" + list + "}";
  }
};

std::vector<Access> accesses() {
  std::vector<Access> all;
  for (const Type& type : {u8, s8, u16, s16, u32, s32, b64, f32, f64}) {
    all.push_back({type, 1, type.is_float() ? type : b64});
    all.push_back({type, 2, type.width == 8 ? b16 : type});
    if (type.width < 64) all.push_back({type, 4, type.is_float() ? type : b32});
  }
  return all;
}

void loads(Form& form, const Access& access,
           const std::function<Bits(const Case&, unsigned index)>& byte_at) {
  for (unsigned i = 0; i < access.count; ++i) {
    form.gives(access.held, [=](const Case& in) {
      Bits bits = 0;
      for (unsigned k = 0; k < access.type.bytes(); ++k) {
        bits |= byte_at(in, access.offset() + (i * access.type.bytes()) + k) << (8 * k);
      }
      return Wanted::exactly(static_cast<Bits>(access.type.integer(bits)));
    });
  }
}

void load(Forms& forms, const AddressMode& mode, const std::string& opcode, const Access& access) {
  Form& form = forms.add(
      fmt::format("{0} st.{1}.b64 [%{1}], %a; st.{1}.b64 [%{1}+8], %b; {2}{3} {4}, [%p+{5}];",
                  mode.setup, mode.space, opcode, access.suffix(), access.registers("defg"),
                  access.offset()),
      {b64, b64});
  loads(form, access,
        [](const Case& in, unsigned index) { return u8.lane(index < 8 ? in.a : in.b, index % 8); });
}

void store(Forms& forms, const AddressMode& mode, const std::string& opcode, const Access& access) {
  constexpr Bits before = 0xa5a5'a5a5'a5a5'a5a5;
  Form& form = forms.add(
      fmt::format(
          "{0} st.{1}.b64 [%{1}], {6:#x}; st.{1}.b64 [%{1}+8], {6:#x}; {2}{3} [%p+{5}], {4}; "
          "ld.{1}.b64 %d, [%{1}]; ld.{1}.b64 %e, [%{1}+8];",
          mode.setup, mode.space, opcode, access.suffix(), access.registers("abcx"),
          access.offset(), before),
      std::vector(access.count, access.held));
  for (const unsigned word : {0U, 1U}) {
    form.gives(b64, [=](const Case& in) {
      std::array words{before, before};
      for (unsigned i = 0; i < access.count; ++i) {
        const unsigned at = (8 * access.offset()) + (i * access.type.width);
        const Bits change = words[at / 64] >> (at % 64) ^ std::array{in.a, in.b, in.c, in.x}[i];
        words[at / 64] ^= (change & access.type.mask()) << (at % 64);
      }
      return words[word];
    });
  }
}

void read_only(Forms& forms, const Access& access, const char* setup, const char* opcode) {
  Form& form = forms.add(
      fmt::format(".reg .b64 %p; {} and.b64 %a, %a, 48; add.s64 %p, %p, %a; {}{} {}, [%p+{}];",
                  setup, opcode, access.suffix(), access.registers("defg"), access.offset()),
      {b64});
  loads(form, access, [](const Case& in, unsigned index) { return pattern((in.a & 48) + index); });
}

void by_name(Forms& forms, const Access& access, const char* opcode, const char* name) {
  Form& form = forms.add(fmt::format("{}{} {}, [{}+{}];", opcode, access.suffix(),
                                     access.registers("defg"), name, 32 + access.offset()),
                         {});
  loads(form, access, [](const Case&, unsigned index) { return pattern(32 + index); });
}

// Each way to move 32 bytes, after each other. All start from %a, %b, %c and %x.
void wide(Forms& forms, const AddressMode& mode, const char* order) {
  const char* const stores[] = {
      "st{0}.v4.b64 [%p], {{%a, %b, %c, %x}};",
      "mov.b64 {{%w0, %w1}}, %a; mov.b64 {{%w2, %w3}}, %b; mov.b64 {{%w4, %w5}}, %c; "
      "mov.b64 {{%w6, %w7}}, %x; st{0}.v8.b32 [%p], {{%w0, %w1, %w2, %w3, %w4, %w5, %w6, %w7}};",
      "mov.b128 %q, {{%a, %b}}; st{0}.b128 [%p], %q; mov.b128 %q, {{%c, %x}}; st{0}.b128 [%p+16], "
      "%q;"};
  const char* const loads[] = {
      "ld{0}.v4.b64 {{%d, %e, %f, %g}}, [%p];",
      "ld{0}.v8.f32 {{%w7, %w6, %w5, %w4, %w3, %w2, %w1, %w0}}, [%p]; mov.b64 %d, {{%w7, %w6}}; "
      "mov.b64 %e, {{%w5, %w4}}; mov.b64 %f, {{%w3, %w2}}; mov.b64 %g, {{%w1, %w0}};",
      "ld{0}.b128 %q, [%p]; mov.b128 {{%d, %e}}, %q; ld{0}.b128 %q, [%p+16]; mov.b128 {{%f, %g}}, "
      "%q;"};
  for (std::size_t i = 0; i < 3; ++i) {
    const std::string code = fmt::format(fmt::runtime(std::string(stores[i]) + loads[(i + 1) % 3]),
                                         std::string(order) + mode.access);
    Form& form = forms.add(fmt::format("{} .reg .b32 %w<8>; .reg .b128 %q; {}", mode.setup, code),
                           {b64, b64, b64, b64});
    for (const auto member : {&Case::a, &Case::b, &Case::c, &Case::x}) {
      form.gives(b64, [=](const Case& in) { return in.*member; });
    }
  }
}

// Each reads the byte that is 8 after the one that %a names.
void computed_addresses(Forms& forms) {
  for (const char* code :
       {"ld.const.u8 %d, table[%a+8];", "ld.u8 %d, fixed[%a + 8];",
        "add.u32 %a, %a, 9; ld.param.u8 %d, blob[%a-1];",
        ".reg .s16 %h; cvt.u16.u32 %h, %a; sub.s16 %h, %h, 40; ld.global.u8 %d, fixed[%h+48];",
        "cvt.u64.u32 %p, %a; mov.u64 %p, table[%p]; ld.const.u8 %d, [%p+8];",
        "mov.u32 %s, table; add.u32 %s, %s, %a; ld.const.u8 %d, [%s+8];",
        "mov.u64 %p, table[%a-100]; cvt.u32.u64 %s, %p; ld.const.u8 %d, [%s+108];",
        "mov.u32 %s, table[%a]; cvt.u64.u32 %p, %s; cvta.const.u64 %p, %p; ld.u8 %d, [%p+8];"}) {
    forms.add(fmt::format(".reg .b32 %s; .reg .b64 %p; and.b32 %a, %a, 31; {}", code), {b32})
        .gives(b32, [](const Case& in) { return pattern((in.a % 32) + 8); });
  }
  // An index counts elements.
  for (const char* space : {"shared", "local"}) {
    forms
        .add(fmt::format(".{0} .b64 words[65]; .reg .b64 %p; st.{0}.b64 words[%thread+1], %a; "
                         "mov.u64 %p, words; "
                         "mad.wide.u32 %p, %thread, 8, %p; ld.{0}.b64 %d, [%p+8];",
                         space),
             {b64})
        .gives(b64, [](const Case& in) { return in.a; });
  }
}

void addresses(Forms& forms) {
  const std::pair<std::string, const char*> spaces[] = {
      {"global", "%global"}, {"shared", "%shared"}, {"local", "%local"}, {"const", "table"}};
  for (const auto& [space, address] : spaces) {
    const std::string start = fmt::format(".reg .b64 %p, %q; cvta.{}.u64 %p, {};", space, address);
    Form& form = forms.add(start +
                               " isspacep.global %d, %p; isspacep.shared %e, %p; "
                               "isspacep.local %f, %p; isspacep.const %g, %p;",
                           {});
    for (const auto& asked : spaces) {
      form.gives(pred, [same = asked.first == space](const Case&) { return same; });
    }
    forms
        .add(fmt::format("{} add.s64 %p, %p, 12; cvta.to.{}.u64 %p, %p; mov.u64 %q, {}; "
                         "sub.s64 %d, %p, %q;",
                         start, space, address),
             {})
        .gives(s64, [](const Case&) { return 12; });
  }
  // One generic access, whose space differs from thread to thread.
  forms
      .add(
          ".reg .b64 %p; st.global.b32 [%global], 1; st.shared.b32 [%shared], 2; "
          "st.local.b32 [%local], 3; cvta.global.u64 %p, %global; @%a cvta.shared.u64 %p, %shared; "
          "@%b cvta.local.u64 %p, %local; add.s64 %p, %p, 8; ld.b32 %d, [%p+-8];",
          {pred, pred})
      .gives(b32, [](const Case& in) { return in.b != 0 ? 3 : 1 + in.a; });
}

void hints(Forms& forms) {
  const Access word{u32, 1, u32};
  for (const std::string& opcode : spellings({{"ld.global"},
                                              {".ca", ".cg", ".cs", ".lu", ".cv", ".L1::evict_last",
                                               ".L1::no_allocate", ".L2::128B"}})) {
    load(forms, in_global, opcode, word);
  }
  for (const std::string& opcode :
       spellings({{"st.global"}, {".wb", ".cg", ".cs", ".wt", ".L1::evict_first"}})) {
    store(forms, in_global, opcode, word);
  }
  load(forms, in_shared, "ld.weak.shared::cta", word);
  for (const char* hint :
       {"prefetch.global.L1 [%global];", "prefetch.L2 [%global+4];", "prefetch.local.L2 [%local];",
        "prefetch.global.L2::evict_last [%global];", "prefetchu.L1 [%global];"}) {
    load(forms, in_global, fmt::format("{} ld.global", hint), word);
  }
}

}  // namespace

void memory_forms(Forms& forms) {
  constexpr AddressMode others[] = {generic_global, generic_shared, generic_local, short_shared};
  for (std::size_t turn = 0; const Access& access : accesses()) {
    for (const AddressMode& mode : {in_global, in_shared, in_local, others[turn++ % 4]}) {
      load(forms, mode, fmt::format("ld{}", mode.access), access);
      store(forms, mode, fmt::format("st{}", mode.access), access);
    }
    by_name(forms, access, "ld.const", "table");
    by_name(forms, access, "ld.param", "blob");
    if (turn % 4 != 0) continue;
    by_name(forms, access, "ldu.global", "fixed");
    read_only(forms, access, "mov.u64 %p, fixed;", "ld.global.nc");
    read_only(forms, access, "mov.u64 %p, table;", "ld.const");
    read_only(forms, access, "cvta.const.u64 %p, table;", "ld");
    read_only(forms, access, "mov.u64 %p, blob;", "ld.param");
  }
  for (const AddressMode& mode : {in_global, generic_global}) wide(forms, mode, "");
  computed_addresses(forms);
  addresses(forms);
  hints(forms);
}

void ordered_memory_forms(Forms& forms) {
  const std::vector<Access> all = accesses();
  const auto any = [&] { return all[forms.all.size() % all.size()]; };
  for (const AddressMode& mode : {in_global, in_shared, generic_shared}) {
    for (const char* order :
         {"volatile", "relaxed.cta", "relaxed.gpu", "acquire.gpu", "acquire.sys"}) {
      load(forms, mode, fmt::format("ld.{}{}", order, mode.access), any());
    }
    for (const char* order : {"volatile", "relaxed.sys", "release.cta", "release.gpu"}) {
      store(forms, mode, fmt::format("st.{}{}", order, mode.access), any());
    }
  }
  wide(forms, in_global, ".relaxed.gpu");
  // One thread cannot see what these do. It can see that they are taken, and harm nothing.
  for (const char* fence : {"membar.cta", "membar.gl", "membar.sys", "fence.sc.cta", "fence.sc.sys",
                            "fence.acq_rel.gpu", "fence.gpu", "nanosleep.u32 1"}) {
    load(forms, in_global, fmt::format("{}; ld.global", fence), any());
  }
}

}  // namespace pitchwise::testing
