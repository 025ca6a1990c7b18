// atom and red, each thread on a word of its own. threads_test.cpp has them contend.
#include "kernels/forms/address_modes.hpp"
#include "kernels/forms/rounding.hpp"

namespace pitchwise::testing {
namespace {

struct Atomic {
  std::string name;
  Type type;
  Reference update;  ///< of the word %a, by %b and %c
};

Reference float_sum(const Type& type, bool ftz) {
  return lanewise(type, [=](const Case& in) {
    const Operation sum = [](Real a, Real b, Real) { return a + b; };
    return type.flush(calculate(type, sum, {type.flush(in.a, ftz), type.flush(in.b, ftz)}), ftz);
  });
}

std::vector<Atomic> atomics(const AddressMode& mode) {
  std::vector<Atomic> all;
  for (const Type& type : {b32, b64}) {
    all.push_back({"and", type, [](const Case& in) { return in.a & in.b; }});
    all.push_back({"or", type, [](const Case& in) { return in.a | in.b; }});
    all.push_back({"xor", type, [](const Case& in) { return in.a ^ in.b; }});
    all.push_back({"exch", type, [](const Case& in) { return in.b; }});
  }
  for (const Type& type : {b16, b32, b64}) {
    all.push_back({"cas", type, [](const Case& in) { return in.a == in.b ? in.c : in.a; }});
  }
  for (const Type& type : {u32, s32, u64, s64}) {
    if (type != s64) all.push_back({"add", type, [](const Case& in) { return in.a + in.b; }});
    all.push_back({"min", type, [=](const Case& in) {
                     return std::min(type.integer(in.a), type.integer(in.b));
                   }});
    all.push_back({"max", type, [=](const Case& in) {
                     return std::max(type.integer(in.a), type.integer(in.b));
                   }});
  }
  all.push_back({"inc", u32, [](const Case& in) { return in.a >= in.b ? 0 : in.a + 1; }});
  all.push_back(
      {"dec", u32, [](const Case& in) { return in.a == 0 || in.a > in.b ? in.b : in.a - 1; }});
  all.push_back({"add", f32, float_sum(f32, std::string_view(mode.space) == "global")});
  all.push_back({"add", f64, float_sum(f64, false)});
  for (const Type& type : {f16, f16x2, bf16, bf16x2}) {
    all.push_back({"add.noftz", type, float_sum(type, false)});
  }
  return all;
}

void define(Forms& forms, const AddressMode& mode, const Atomic& atomic,
            const std::string& opcode) {
  const Type& type = atomic.type;
  const bool returns = has(opcode, "atom");
  const bool compares = atomic.name == "cas";
  Form& form = forms.add(
      fmt::format("{0} st.{1}.b{2} [%{1}+{3}], %a; {4}{5}.{6}.{7} {8}[%p+{3}], %b{9}; "
                  "ld.{1}.b{2} %d, [%{1}+{3}];",
                  mode.setup, mode.space, 8 * type.bytes(), type.bytes(), opcode, mode.access,
                  atomic.name, type, returns ? "%e, " : "", compares ? ", %c" : ""),
      std::vector(compares ? 3 : 2, type));
  form.gives(type, atomic.update);
  if (returns) form.gives(type, [](const Case& in) { return Wanted::exactly(in.a); });
}

Reference float_extreme(const Type& type, bool least) {
  return lanewise(type, [=](const Case& in) {
    if (type.is_nan(in.a) || type.is_nan(in.b)) return type.is_nan(in.a) ? in.b : in.a;
    const auto rank = [&](Bits bits) { return std::pair(real(type, bits), bits != type.sign()); };
    return (rank(in.a) < rank(in.b)) == least ? in.a : in.b;
  });
}

// The first and the last element are looked at. Memory holds %a and %c there, and gets %b and %x.
void vector(Forms& forms, const std::string& opcode, const Atomic& atomic, unsigned count) {
  const Type& type = atomic.type;
  const bool returns = has(opcode, "atom");
  std::string operands = "%b";
  std::string results = "%f";
  for (unsigned i = 2; i < count; ++i) {
    operands += ", %a";
    results += ", _";
  }
  Form& form =
      forms.add(fmt::format("st.global.b{0} [%global], %a; st.global.b{0} [%global+{1}], %c; "
                            "{2}.{3}.v{4}.{5} {6}[%global], {{{7}, %x}}; "
                            "ld.global.b{0} %d, [%global]; ld.global.b{0} %e, [%global+{1}];",
                            8 * type.bytes(), (count - 1) * type.bytes(), opcode, atomic.name,
                            count, type, returns ? "{" + results + ", %g}, " : "", operands),
                std::vector(4, type));
  form.gives(type, atomic.update);
  form.gives(type, [update = atomic.update](const Case& in) { return update({in.c, in.x}); });
  if (!returns) return;
  form.gives(type, [](const Case& in) { return Wanted::exactly(in.a); });
  form.gives(type, [](const Case& in) { return Wanted::exactly(in.c); });
}

void vectors(Forms& forms) {
  std::vector<Atomic> all{{"add", f32, float_sum(f32, true)}};
  for (const Type& type : {f16, f16x2, bf16, bf16x2}) {
    all.push_back({"add.noftz", type, float_sum(type, false)});
    all.push_back({"min.noftz", type, float_extreme(type, true)});
    all.push_back({"max.noftz", type, float_extreme(type, false)});
  }
  for (std::size_t turn = 0; const Atomic& atomic : all) {
    const unsigned most = 16 / atomic.type.bytes();
    vector(forms, turn % 2 == 0 ? "atom.global" : "red", atomic, 2);
    vector(forms, turn % 2 == 0 ? "red.global" : "atom", atomic, most);
    ++turn;
  }
}

// Memory holds {%a, %b}, which is compared with {%a, %c} and replaced by {%x, %a}.
void of_128_bits(Forms& forms, const AddressMode& mode, bool compares) {
  const auto swaps = [=](const Case& in) { return !compares || in.b == in.c; };
  forms
      .add(fmt::format("{0} .reg .b128 %old, %new; st.{1}.v2.b64 [%{1}], {{%a, %b}}; "
                       "mov.b128 %old, {{%a, %c}}; mov.b128 %new, {{%x, %a}}; "
                       "atom{2}.{3}.b128 %old, [%p], {4}%new; "
                       "ld.{1}.v2.b64 {{%d, %e}}, [%{1}]; mov.b128 {{%f, %g}}, %old;",
                       mode.setup, mode.space, mode.access, compares ? "cas" : "exch",
                       compares ? "%old, " : ""),
           {b64, few64, few64, b64})
      .gives(b64, [=](const Case& in) { return swaps(in) ? in.x : in.a; })
      .gives(b64, [=](const Case& in) { return swaps(in) ? in.a : in.b; })
      .gives(b64, [](const Case& in) { return in.a; })
      .gives(b64, [](const Case& in) { return in.b; });
}

}  // namespace

void atomic_forms(Forms& forms) {
  vectors(forms);
  const std::vector<std::string> orders = spellings(
      {{"", ".relaxed", ".release", ".acquire", ".acq_rel"}, {"", ".cta", ".gpu", ".sys"}});
  for (std::size_t turn = 0;
       const AddressMode& mode : {in_global, short_shared, generic_global, generic_shared}) {
    for (const bool compares : {false, true}) of_128_bits(forms, mode, compares);
    for (const Atomic& atomic : atomics(mode)) {
      define(forms, mode, atomic, "atom" + orders[++turn % orders.size()]);
      if (atomic.name == "exch" || atomic.name == "cas") continue;
      define(forms, mode, atomic, "red" + orders[turn % 12]);  // it cannot acquire
    }
  }
}

}  // namespace pitchwise::testing
