#include "kernels/random_kernel.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <functional>
#include <utility>

#include "kernels/launcher.hpp"
#include "support/random.hpp"

namespace pitchwise::testing {
namespace {

using Word = std::uint32_t;
/// A bit for each thread of a block.
using Mask = std::uint64_t;

// %r0 to %r3 and %p0 are the same in all threads of a block. The others may or may not be.
// Temporaries have scopes of their own, since uniformity is judged for a register as a whole.
constexpr std::size_t uniform_registers = 4;
constexpr std::size_t registers = 10;
constexpr std::size_t predicates = 3;
constexpr Word blocks = 3;
/// Each thread's global word, then its registers.
constexpr Word words_each = 1 + registers;

struct Thread {
  Word index;
  Word block;
  std::array<Word, registers> r{};
  std::array<bool, predicates> p{};
  std::array<Word, 4> local{};
  Word shared = 0;
  Word global = 0;
};
using Block = std::vector<Thread>;

/// PTX and its meaning, which takes the threads that enter and gives those that come out.
struct Piece {
  std::string text;
  std::function<Mask(Block&, Mask)> run;
};

Mask where(const Block& block, Mask active, const std::function<bool(const Thread&)>& holds) {
  Mask chosen = 0;
  for (const Thread& t : block) chosen |= Mask{holds(t)} << t.index;
  return chosen & active;
}

Piece each_thread(std::string text, std::function<void(Thread&)> effect) {
  return {std::move(text), [effect = std::move(effect)](Block& block, Mask active) {
            for (Thread& t : block) {
              if ((active >> t.index & 1) != 0) effect(t);
            }
            return active;
          }};
}

/// All threads set a register from the block as it was before.
Piece together(std::string text, std::size_t to,
               std::function<Word(const Block&, const Thread&)> value) {
  return {std::move(text), [to, value = std::move(value)](Block& block, Mask active) {
            const Block before = block;
            return each_thread("", [&](Thread& t) { t.r[to] = value(before, before[t.index]); })
                .run(block, active);
          }};
}

Piece then(const Piece& first, const Piece& second) {
  return {first.text + "\n" + second.text,
          [one = first.run, two = second.run](Block& block, Mask active) {
            return two(block, one(block, active));
          }};
}

class Generator {
 public:
  Generator(std::uint64_t seed, Word threads) : random_(seed), threads_(threads) {}

  /// `in_step` says that all threads of a block get here, or none.
  Piece sequence(bool in_step, std::size_t depth, std::size_t length) {
    Piece all = statement(in_step, depth);
    while (--length > 0) all = then(all, statement(in_step, depth));
    return all;
  }

  Piece kernel() {
    Piece all = leaf(0);
    for (std::size_t to = 1; to < registers; ++to) all = then(all, leaf(to));
    for (std::size_t to = 0; to < predicates; ++to) all = then(all, compare(to));
    all = then(all, sequence(true, 0, 14));
    may_exit_ = true;
    return then(all, sequence(false, 1, 3));
  }

 private:
  std::size_t source(bool uniform) {
    return random_.between(0, (uniform ? uniform_registers : registers) - 1);
  }
  std::size_t target(bool in_step) {
    return random_.between(in_step ? 0 : uniform_registers, registers - 1);
  }
  std::size_t predicate(bool uniform) { return uniform ? 0 : random_.between(0, predicates - 1); }
  Piece body(bool in_step, std::size_t depth) {
    return sequence(in_step, depth + 1, random_.between(1, 4));
  }

  Piece leaf(std::size_t to) {
    const auto value = static_cast<Word>(random_.between(0, 99));
    const std::size_t kind = random_.between(0, to < uniform_registers ? 1 : 3);
    return each_thread(
        fmt::format("add.u32 %r{}, {}, {};", to, std::array{"0", "%block", "%t", "%t"}[kind],
                    value),
        [=](Thread& t) { t.r[to] = std::array{0U, t.block, t.index, t.index}[kind] + value; });
  }

  Piece arithmetic(std::size_t to) {
    const bool uniform = to < uniform_registers || random_.one_in(4);
    const std::size_t a = random_.one_in(3) ? to : source(uniform);
    const std::size_t b = source(uniform);
    const std::size_t kind = random_.between(0, 3);
    constexpr std::array names{"add.u32", "sub.u32", "xor.b32", "mad.lo.u32"};
    return each_thread(
        fmt::format("{} %r{}, %r{}, {}%r{};", names[kind], to, a, kind == 3 ? "29, " : "", b),
        [=](Thread& t) {
          const Word x = t.r[a];
          const Word y = t.r[b];
          t.r[to] = std::array{x + y, x - y, x ^ y, (x * 29) + y}[kind];
        });
  }

  Piece compare(std::size_t to) {
    const std::size_t a = source(to == 0);
    const auto bit = static_cast<Word>(random_.pick({1, 2, 4, 32}));
    return each_thread(
        fmt::format("{{ .reg .b32 %w; and.b32 %w, %r{}, {}; setp.ne.u32 %p{}, %w, 0; }}", a, bit,
                    to),
        [=](Thread& t) { t.p[to] = (t.r[a] & bit) != 0; });
  }

  Piece own_memory() {
    const std::size_t r = target(false);
    const std::size_t index = source(false);
    const std::size_t space = random_.between(0, 2);
    const auto cell = [=](Thread& t) -> Word& {
      return *std::array{&t.global, &t.shared, &t.local[t.r[index] % 4]}[space];
    };
    const char* name = std::array{"global", "shared", "local"}[space];
    const std::string setup =
        space < 2
            ? ""
            : fmt::format("and.b32 %w, %r{}, 3; mad.wide.u32 %local, %w, 4, %locals; ", index);
    if (random_.one_in(2)) {
      return each_thread(fmt::format("{0}st.{1}.u32 [%{1}], %r{2};", setup, name, r),
                         [=](Thread& t) { cell(t) = t.r[r]; });
    }
    return each_thread(fmt::format("{0}ld.{1}.u32 %r{2}, [%{1}];", setup, name, r),
                       [=](Thread& t) { t.r[r] = cell(t); });
  }

  Piece exchange() {
    const std::size_t to = target(false);  // what is loaded need not be provably uniform
    const std::size_t from = source(false);
    const bool shared = random_.one_in(2);
    return together(
        fmt::format("{{ .reg .b32 %w; .reg .b64 %at; "
                    "bar.sync 0; rem.u32 %w, %r{0}, {1}; mad.wide.u32 %at, %w, 4, %{2}s; "
                    "ld.{2}.u32 %r{3}, [%at]; bar.sync 0; }}",
                    from, threads_, shared ? "shared" : "global", to),
        to, [=](const Block& block, const Thread& t) {
          const Thread& other = block[t.r[from] % block.size()];
          return shared ? other.shared : other.global;
        });
  }

  Piece collective() {
    const std::size_t to = target(true);
    const std::size_t p = predicate(false);
    const auto votes = [=](const Block& block) {
      return where(block, ~Mask{0}, [=](const Thread& t) { return t.p[p]; });
    };
    if (to < uniform_registers) {
      return together(
          fmt::format("bar.red.popc.u32 %r{}, 0, %p{};", to, p), to,
          [=](const Block& block, const Thread&) { return std::popcount(votes(block)); });
    }
    if (random_.one_in(3)) {
      return together(
          fmt::format("vote.sync.ballot.b32 %r{}, %p{}, -1;", to, p), to,
          [=](const Block& block, const Thread& t) { return votes(block) >> (t.index & 32); });
    }
    const std::size_t a = source(false);
    const std::size_t lane = source(false);
    return together(fmt::format("shfl.sync.idx.b32 %r{}, %r{}, %r{}, 31, -1;", to, a, lane), to,
                    [=](const Block& block, const Thread& t) {
                      const Word other = (t.index & 32) + (t.r[lane] % 32);
                      return (other < block.size() ? block[other] : t).r[a];
                    });
  }

  static Piece guarded(std::size_t p, const Piece& one) {
    return {fmt::format("@%p{} {}", p, one.text), [p, run = one.run](Block& block, Mask active) {
              const Mask taken = where(block, active, [=](const Thread& t) { return t.p[p]; });
              return run(block, taken) | (active & ~taken);
            }};
  }

  Piece branch(bool in_step, std::size_t depth) {
    const std::size_t p = predicate(in_step);
    const Piece yes = body(in_step, depth);
    const Piece no = random_.one_in(2) ? body(in_step, depth) : each_thread("", [](Thread&) {});
    return {fmt::format("@!%p{0} bra else{1};\n{2}\nbra end{1};\nelse{1}:\n{3}\nend{1}:", p,
                        ++labels_, yes.text, no.text),
            [p, one = yes.run, two = no.run](Block& block, Mask active) {
              const Mask taken = where(block, active, [=](const Thread& t) { return t.p[p]; });
              const Mask first = one(block, taken);
              return first | two(block, active & ~taken);
            }};
  }

  /// Up to four rounds, and maybe a way out from the middle.
  Piece loop(bool in_step, std::size_t depth) {
    const std::size_t count = source(in_step);
    const std::size_t p = predicate(in_step);
    const bool breaks = random_.one_in(2);
    const Piece head = body(in_step, depth);
    const Piece tail = body(in_step, depth);
    const int label = ++labels_;
    return {fmt::format("{{ .reg .b32 %n; .reg .pred %more; and.b32 %n, %r{0}, 3;\n"
                        "again{1}:\n{2}\n{3}\n{4}\nsub.s32 %n, %n, 1; "
                        "setp.ge.s32 %more, %n, 0; @%more bra again{1};\nend{1}: }}",
                        count, label, head.text,
                        breaks ? fmt::format("@%p{} bra end{};", p, label) : "", tail.text),
            [=, one = head.run, two = tail.run](Block& block, Mask active) {
              const Block before = block;
              Mask out = 0;
              for (Word round = 0; active != 0; ++round) {
                active = one(block, active);
                const Mask broke =
                    where(block, active, [=](const Thread& t) { return breaks && t.p[p]; });
                active = two(block, active & ~broke);
                const Mask done =
                    where(before, active, [=](const Thread& t) { return t.r[count] % 4 == round; });
                out |= broke | done;
                active &= ~done;
              }
              return out;
            }};
  }

  /// As a grid-stride loop, whose index is added to a register in each round and after the last.
  Piece strided_loop(std::size_t depth) {
    const std::size_t start = source(false);
    const std::size_t to = target(false);
    const auto limit = static_cast<Word>(random_.between(20, 300));
    const Piece first = random_.one_in(2) ? leaf(start < uniform_registers ? to : start) : leaf(to);
    const Piece inside = body(false, depth);
    const Piece rounds{
        fmt::format("{{ .reg .b32 %i, %next, %step; .reg .pred %more; and.b32 %i, %r{0}, 127; "
                    "add.u32 %step, %block, 70;\nagain{1}:\n{2}\nadd.u32 %r{3}, %r{3}, %i; "
                    "add.u32 %next, %step, %i; sub.u32 %next, %next, 6; mov.u32 %i, %next; "
                    "setp.lt.u32 %more, %i, {4}; @%more bra again{1}; xor.b32 %r{3}, %r{3}, %i; }}",
                    start, ++labels_, inside.text, to, limit),
        [=, run = inside.run](Block& block, Mask active) {
          std::vector<Word> indices;
          for (const Thread& t : block) indices.push_back(t.r[start] % 128);
          Mask out = 0;
          while (active != 0) {
            const auto end_round = [&](Thread& t) {
              Word& index = indices[t.index];
              t.r[to] += std::exchange(index, index + t.block + 64);
              if (index < limit) return;
              t.r[to] ^= index;
              out |= Mask{1} << t.index;
            };
            active = each_thread("", end_round).run(block, run(block, active));
            active &= ~out;
          }
          return out;
        }};
    return then(first, rounds);
  }

  /// An atomic beside enough work for loop fission to separate the two.
  Piece atomic_and_work() {
    const std::size_t from = source(false);
    const Piece atomic = each_thread(fmt::format("red.global.add.u32 [%global], %r{};", from),
                                     [=](Thread& t) { t.global += t.r[from]; });
    Piece work = arithmetic(target(false));
    for (int i = 0; i < 32; ++i) work = then(work, arithmetic(target(false)));
    return random_.one_in(2) ? then(work, atomic) : then(atomic, work);
  }

  Piece statement(bool in_step, std::size_t depth) {
    if (depth < 3 && random_.one_in(12)) return strided_loop(depth);
    if (random_.one_in(60)) return atomic_and_work();
    if (depth < 3 && random_.one_in(4)) {
      const bool stay_in_step = in_step && !random_.one_in(3);
      return random_.one_in(2) ? branch(stay_in_step, depth) : loop(stay_in_step, depth);
    }
    if (in_step && random_.one_in(4)) return random_.one_in(2) ? exchange() : collective();
    if (random_.one_in(4)) return own_memory();
    if (random_.one_in(5)) return compare(random_.between(in_step ? 0 : 1, predicates - 1));
    if (may_exit_ && random_.one_in(6)) {
      return guarded(predicate(false), {"exit;", [](Block&, Mask) { return Mask{0}; }});
    }
    const std::size_t to = target(in_step);
    const Piece one = random_.one_in(5) ? leaf(to) : arithmetic(to);
    return random_.one_in(4) ? guarded(predicate(to < uniform_registers), one) : one;
  }

  Random random_;
  Word threads_;
  int labels_ = 0;
  bool may_exit_ = false;
};

constexpr std::string_view random_frame = R"({0}
.visible .entry random(.param .u64 out) {{
.reg .pred %p<3>;
.reg .b32 %r<10>, %t, %block, %w;
.reg .b64 %globals, %global, %shareds, %shared, %locals, %local;
.shared .b32 cells[64];
.local .align 16 .b32 own[4];
mov.u32 %block, %ctaid.x;
mov.u32 %t, %tid.y; mov.u32 %w, %tid.x; mad.lo.u32 %t, %t, {1}, %w;
ld.param.u64 %globals, [out]; mad.wide.u32 %globals, %block, {2}, %globals;
mad.wide.u32 %global, %t, 4, %globals;
mov.u64 %shareds, cells; mad.wide.u32 %shared, %t, 4, %shareds; st.shared.u32 [%shared], 0;
mov.u64 %locals, own; st.local.v4.u32 [%locals], {{0, 0, 0, 0}};
{3}
}})";

}  // namespace

RandomKernel random_kernel(std::uint64_t seed) {
  const dim3 shape = std::array<dim3, 4>{{{64}, {16, 4}, {37}, {5, 9}}}[seed % 4];
  const Word threads = shape.x * shape.y;
  Piece code = Generator(seed, threads).kernel();
  for (std::size_t r = 0; r < registers; ++r) {
    code.text += fmt::format("\nst.global.u32 [%global+{}], %r{};", 4 * (r + 1) * threads, r);
  }
  RandomKernel made{
      fmt::format(random_frame, ptx_header, shape.x, 4 * words_each * threads, code.text),
      {blocks, shape},
      {}};
  for (Word index = 0; index < blocks; ++index) {
    Block block;
    for (Word t = 0; t < threads; ++t) block.push_back({t, index});
    const Mask finished = code.run(block, ~Mask{0} >> (64 - threads));
    for (const Thread& t : block) made.wanted.push_back(t.global);
    for (std::size_t r = 0; r < registers; ++r) {
      for (const Thread& t : block)
        made.wanted.push_back((finished >> t.index & 1) != 0 ? t.r[r] : 0);
    }
  }
  return made;
}

}  // namespace pitchwise::testing
