// What the lanes of a warp, or the threads of a block, do together.
#include "kernels/forms/form.hpp"

namespace pitchwise::testing {
namespace {

/// Gets the mask of the lanes that take part.
using Rule = std::function<Wanted(const Case&, Bits members)>;

struct Collective {
  std::string code;  ///< without its last operand, the mask
  std::vector<Type> operands;
  std::vector<std::pair<Type, Rule>> results;
};

Bits lanes_where(const Case& in, Bits members, const std::function<bool(const Case&)>& holds) {
  Bits lanes = 0;
  for (unsigned i = 0; i < 32; ++i) lanes |= Bits{bit(members, i) && holds(in.in_lane(i))} << i;
  return lanes;
}

/// The lane that a shuffle reads, or -1 if that is out of range.
int source_lane(std::string_view mode, unsigned own, Bits b, Bits c) {
  const int lane = static_cast<int>(own);
  const int by = static_cast<int>(b & 31);
  const int segment = static_cast<int>(c >> 8 & 31);
  const int limit = (lane & segment) | (static_cast<int>(c & 31) & ~segment);
  if (mode == "up") return lane - by >= limit ? lane - by : -1;
  int source = (lane & segment) | (by & ~segment);
  if (mode == "down") source = lane + by;
  if (mode == "bfly") source = lane ^ by;
  return source <= limit ? source : -1;
}

// The ISA leaves open what comes from a lane that takes no part. We give the reader's own value.
Bits read_lane(const Case& in, int source, Bits members) {
  const auto lane = static_cast<unsigned>(source);
  return source >= 0 && bit(members, lane) ? in.in_lane(lane).a : in.a;
}

void shuffles(std::vector<Collective>& all, const char* mode) {
  const auto source = [=](const Case& in) { return source_lane(mode, in.lane(), in.b, in.c); };
  all.push_back(
      {fmt::format("shfl.sync.{}.b32 %d|%e, %a, %b, %c", mode),
       {b32, count32, b32},
       {{b32, [=](const Case& in, Bits members) { return read_lane(in, source(in), members); }},
        {pred, [=](const Case& in, Bits) { return source(in) >= 0; }}}});
  // As compilers write it, here for segments of 8 lanes, and with the operand overwritten.
  const Bits c = std::string_view(mode) == "up" ? 0x1800 : 0x181f;
  all.push_back({fmt::format("mov.b32 %d, %a; shfl.sync.{}.b32 %d, %d, 3, {}", mode, c),
                 {f32},
                 {{f32, [=](const Case& in, Bits members) {
                     return Wanted::exactly(
                         read_lane(in, source_lane(mode, in.lane(), 3, c), members));
                   }}}});
}

void votes(std::vector<Collective>& all, bool negate) {
  const auto define = [&](const char* mode, const Type& type, Bits (*count)(Bits yes, Bits no)) {
    all.push_back({fmt::format("vote.sync.{}.{} %d, {}%a", mode, type, negate ? "!" : ""),
                   {pred},
                   {{type, [=](const Case& in, Bits members) {
                       const Bits yes = lanes_where(in, members, [=](const Case& other) {
                         return (other.a != 0) != negate;
                       });
                       return count(yes, members & ~yes);
                     }}}});
  };
  define("all", pred, [](Bits, Bits no) { return Bits{no == 0}; });
  define("any", pred, [](Bits yes, Bits) { return Bits{yes != 0}; });
  define("uni", pred, [](Bits yes, Bits no) { return Bits{yes == 0 || no == 0}; });
  define("ballot", b32, [](Bits yes, Bits) { return yes; });
}

void matches(std::vector<Collective>& all, const Type& type) {
  const auto same = [](const Case& in, Bits members) {
    return lanes_where(in, members, [&](const Case& other) { return other.a == in.a; });
  };
  all.push_back({fmt::format("match.any.sync.{} %d, %a", type), {type}, {{b32, same}}});
  all.push_back(
      {fmt::format("match.all.sync.{} %d|%e, %a", type),
       {type},
       {{b32,
         [=](const Case& in, Bits members) { return same(in, members) == members ? members : 0; }},
        {pred, [=](const Case& in, Bits members) { return same(in, members) == members; }}}});
}

void reductions(std::vector<Collective>& all) {
  const auto define = [&](const char* name, const Type& type, Wide (*join)(Wide, Wide)) {
    all.push_back({fmt::format("redux.sync.{}.{} %d, %a", name, type),
                   {type},
                   {{type, [=](const Case& in, Bits members) {
                       Wide total = type.integer(in.a);
                       for (unsigned i = 0; i < 32; ++i) {
                         if (i == in.lane() || !bit(members, i)) continue;
                         total = join(total, type.integer(in.in_lane(i).a));
                       }
                       return total;
                     }}}});
  };
  for (const Type& type : {u32, s32}) {
    define("add", type, [](Wide a, Wide b) { return a + b; });
    define("min", type, [](Wide a, Wide b) { return std::min(a, b); });
    define("max", type, [](Wide a, Wide b) { return std::max(a, b); });
  }
  define("and", b32, [](Wide a, Wide b) { return a & b; });
  define("or", b32, [](Wide a, Wide b) { return a | b; });
  define("xor", b32, [](Wide a, Wide b) { return a ^ b; });
}

std::vector<Collective> collectives() {
  std::vector<Collective> all;
  for (const char* mode : {"up", "down", "bfly", "idx"}) shuffles(all, mode);
  for (const bool negate : {false, true}) votes(all, negate);
  for (const Type& type : {few32, few64}) matches(all, type);
  reductions(all);
  return all;
}

/// `code` has {0} for the instruction. `members` gives 0 for a lane that passes it by.
void situation(Forms& forms, const std::string& code, Bits (*members)(unsigned lane)) {
  for (const Collective& collective : collectives()) {
    Form& form = forms.add(fmt::format(fmt::runtime(code), collective.code), collective.operands);
    for (const auto& result : collective.results) {
      form.gives(result.first, [members, rule = result.second](const Case& in) {
        const Bits mask = members(in.lane());
        return mask == 0 ? Wanted::anything() : rule(in, mask);
      });
    }
  }
}

constexpr Bits some = 0x8f30'5a6c;

/// Sets %m to a lane's side of the warp, and %p for the lanes of `some`.
std::string sides() {
  return fmt::format(
      ".reg .pred %p; .reg .b32 %m; mov.u32 %m, %lanemask_eq; and.b32 %m, %m, {0}; "
      "setp.ne.u32 %p, %m, 0; selp.b32 %m, {0}, {1}, %p; ",
      some, some ^ ones(32));
}

Bits whole_warp(unsigned /*lane*/) { return ones(32); }
Bits own_side(unsigned lane) { return bit(some, lane) ? some : some ^ ones(32); }

/// Over each `group` of threads, at the barrier that `operands` name.
void barrier_reductions(Forms& forms, const std::string& start, const char* operands,
                        unsigned group) {
  for (const bool negate : {false, true}) {
    const auto count = [=](const Case& in) {
      unsigned yes = 0;
      for (unsigned i = 0; i < group; ++i) {
        yes += (in.in_thread((in.thread / group * group) + i).a != 0) != negate ? 1U : 0U;
      }
      return yes;
    };
    const auto define = [&](const char* operation, const Type& type, Reference reference) {
      forms
          .add(fmt::format("{}.{} %d, {}, {}%a;", fmt::format(fmt::runtime(start), operation), type,
                           operands, negate ? "!" : ""),
               {pred})
          .gives(type, std::move(reference));
    };
    define("popc", u32, count);
    define("and", pred, [=](const Case& in) { return count(in) == group; });
    define("or", pred, [=](const Case& in) { return count(in) != 0; });
  }
}

/// Each thread reads what the thread `mirror` XOR its own number wrote before the barrier.
void exchange(Forms& forms, const std::string& barrier, unsigned mirror) {
  forms
      .add(fmt::format(".reg .b32 %at, %start; st.shared.b32 [%shared], %a; {} "
                       "xor.b32 %at, %thread, {}; mov.u32 %start, cells; "
                       "mad.lo.u32 %at, %at, 32, %start; ld.shared.b32 %d, [%at]; bar.sync 0;",
                       barrier, mirror),
           {b32})
      .gives(b32, [=](const Case& in) { return in.in_thread(in.thread ^ mirror).a; });
}

}  // namespace

void collective_forms(Forms& forms) {
  situation(forms, "{0}, -1;", whole_warp);
  barrier_reductions(forms, "bar.red.{}", "0", block_threads);
  barrier_reductions(forms, "barrier.cta.red.{}.aligned", "15", block_threads);
  for (const char* barrier : {"bar.sync 0;", "bar.cta.sync 3;", "barrier.sync 0;",
                              "barrier.sync.aligned 0;", "barrier.cta.sync.aligned 15;"}) {
    exchange(forms, barrier, 63);
  }
  exchange(forms, "bar.warp.sync -1;", 31);
  forms.add("activemask.b32", {}).gives(b32, [](const Case&) { return ones(32); });
}

void divergent_forms(Forms& forms) {
  situation(forms, sides() + "{0}, %m;", own_side);
  situation(forms, sides() + "@%p bra other; {0}, %m; bra done; other: {0}, %m; done:", own_side);
  situation(forms, sides() + "@!%p bra done; {0}, %m; done:", [](unsigned lane) {
    return bit(some, lane) ? some : 0;
  });
  // Lanes meet even at different instructions, if those have the same modifiers and mask.
  situation(forms, sides() + "@%p bra other; {0}, -1; bra done; other: {0}, -1; done:", whole_warp);

  forms
      .add(sides() +
               "@%p bra other; activemask.b32 %d; bra done; other: activemask.b32 %d; "
               "done: activemask.b32 %e;",
           {})
      .gives(b32, [](const Case& in) { return own_side(in.lane()); })
      .gives(b32, [](const Case&) { return ones(32); });
  // Lanes leave the loop one after another, and wait at its end.
  forms
      .add(
          ".reg .pred %p; and.b32 %a, %a, 3; again: activemask.b32 %d; sub.s32 %a, %a, 1; "
          "setp.ge.s32 %p, %a, 0; @%p bra again; activemask.b32 %e;",
          {b32})
      .gives(b32,
             [](const Case& in) {
               return lanes_where(in, ones(32),
                                  [&](const Case& other) { return other.a % 4 >= in.a % 4; });
             })
      .gives(b32, [](const Case&) { return ones(32); });

  const std::string own_barrier = ".reg .b32 %n; shr.u32 %n, %thread, 5; add.u32 %n, %n, 1; ";
  barrier_reductions(forms, own_barrier + "bar.red.{}", "%n, 32", 32);
  barrier_reductions(forms, "barrier.red.{}", "4, 64", 64);
  exchange(forms, own_barrier + "bar.sync %n, 32;", 31);
  exchange(forms, "bar.sync 7, 64;", 63);
  exchange(forms,
           sides() + "@%p bra other; barrier.sync 0; bra done; other: barrier.sync 0; done:", 63);
  exchange(forms,
           ".reg .b32 %m; and.b32 %m, %thread, 16; shl.b32 %m, 0xffff, %m; bar.warp.sync %m;", 15);
}

}  // namespace pitchwise::testing
