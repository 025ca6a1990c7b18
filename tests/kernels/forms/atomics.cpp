// atom and red, each thread on a word of its own. threads_test.cpp has them contend.
#include "kernels/forms/places.hpp"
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

std::vector<Atomic> atomics(const Place& place) {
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
  all.push_back({"add", f32, float_sum(f32, std::string_view(place.space) == "global")});
  all.push_back({"add", f64, float_sum(f64, false)});
  for (const Type& type : {f16, f16x2, bf16, bf16x2}) {
    all.push_back({"add.noftz", type, float_sum(type, false)});
  }
  return all;
}

void define(Forms& forms, const Place& place, const Atomic& atomic, const std::string& opcode) {
  const Type& type = atomic.type;
  const bool returns = has(opcode, "atom");
  const bool compares = atomic.name == "cas";
  Form& form = forms.add(
      fmt::format("{0} st.{1}.b{2} [%{1}+{3}], %a; {4}{5}.{6}.{7} {8}[%p+{3}], %b{9}; "
                  "ld.{1}.b{2} %d, [%{1}+{3}];",
                  place.setup, place.space, 8 * type.bytes(), type.bytes(), opcode, place.access,
                  atomic.name, type, returns ? "%e, " : "", compares ? ", %c" : ""),
      std::vector(compares ? 3 : 2, type));
  form.gives(type, atomic.update);
  if (returns) form.gives(type, [](const Case& in) { return Wanted::exactly(in.a); });
}

}  // namespace

void atomic_forms(Forms& forms) {
  const std::vector<std::string> orders = spellings(
      {{"", ".relaxed", ".release", ".acquire", ".acq_rel"}, {"", ".cta", ".gpu", ".sys"}});
  for (std::size_t turn = 0;
       const Place& place : {in_global, short_shared, generic_global, generic_shared}) {
    for (const Atomic& atomic : atomics(place)) {
      define(forms, place, atomic, "atom" + orders[++turn % orders.size()]);
      if (atomic.name == "exch" || atomic.name == "cas") continue;
      define(forms, place, atomic, "red" + orders[turn % 12]);  // it cannot acquire
    }
  }
}

}  // namespace pitchwise::testing
