#include "kernels/random_accesses.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/random.hpp"

namespace pitchwise::testing {
namespace {

using base::Use;

struct Form {
  const char* opcode;
  const char* operands;
  Use use;
  std::size_t bytes;
  bool reads;
};

// The first eight are plain, and may be misaligned.
constexpr std::size_t plain_forms = 8;
constexpr auto forms = std::to_array<Form>({
    {"ld.global.u8", "%v, [%at]", Use::read, 1, true},
    {"ld.global.nc.u32", "%v, [%at]", Use::read, 4, true},
    {"ld.u64", "%wide, [%at]", Use::read, 8, true},
    {"ld.global.v4.u32", "{%v, _, _, %w}, [%at]", Use::read, 16, true},
    {"st.u8", "[%at], %id", Use::write, 1, false},
    {"st.global.u16", "[%at], %id", Use::write, 2, false},
    {"st.global.u32", "[%at], %id", Use::write, 4, false},
    {"st.v2.u32", "[%at], {%id, %v}", Use::write, 8, false},
    {"ld.volatile.global.u32", "%v, [%at]", Use::poll, 4, true},
    {"ld.acquire.gpu.u64", "%wide, [%at]", Use::poll, 8, true},
    {"st.release.gpu.global.u32", "[%at], %id", Use::signal, 4, false},
    {"red.global.add.u64", "[%at], 1", Use::update, 8, true},
    {"atom.max.s32", "%v, [%at], %id", Use::update, 4, true},
    {"atom.global.cas.b32", "%v, [%at], 0, %id", Use::swap, 4, true},
    {"atom.global.exch.b32", "%v, [%at], %id", Use::swap, 4, false},
});

constexpr std::string_view registers =
    ".reg .pred %p; .reg .b32 %v, %w, %round, %rounds; .reg .b64 %at, %wide;";

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {
    constexpr std::array<base::Extent3, 4> blocks{{{64, 1, 1}, {16, 4, 1}, {37, 1, 1}, {5, 3, 2}}};
    made_.shape = {{3, 2, 1}, blocks.at(seed % 4)};
  }

  RandomAccesses kernel() && {
    const auto [x, y, z] = made_.shape.block;
    line(".version 8.5\n.target sm_90\n.address_size 64\n.file 1 \"random.cu\"");
    for (std::size_t i = 0; i < steps; ++i) {
      line(".func step{}(.reg .b64 %arena, .reg .b32 %id);", i);
    }
    line(".entry test(.param .u64 arena) {{ {} .reg .b32 %id; .reg .b64 %arena;", registers);
    line("ld.param.u64 %arena, [arena]; mov.u32 %id, %ctaid.y;");
    for (const auto& [extent, name] :
         {std::pair{3U, "ctaid.x"}, {z, "tid.z"}, {y, "tid.y"}, {x, "tid.x"}}) {
      line("mov.u32 %w, %{}; mad.lo.u32 %id, %id, {}, %w;", name, extent);
    }
    std::vector<std::size_t> called;
    made_.instructions.resize(steps);
    for (std::size_t i = 0; i < steps; ++i) {
      if (random_.one_in(3)) line("bar.sync 0;");
      if (random_.one_in(6)) line("mov.u32 %w, %ctaid.x; setp.eq.u32 %p, %w, 1; @%p bar.sync 0;");
      if (random_.one_in(10)) {
        line("call step{}, (%arena, %id);", called.emplace_back(i));
      } else {
        step(i);
      }
    }
    line("}}");
    for (const std::size_t i : called) {
      line(".func step{}(.reg .b64 %arena, .reg .b32 %id) {{ {}", i, registers);
      step(i);
      line("}}");
    }
    return std::move(made_);
  }

 private:
  static constexpr std::size_t steps = 6;

  template <class... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    made_.text += fmt::format(format, std::forward<Args>(args)...);
    made_.text += '\n';
  }

  // In each round, the first threads of every `period` use one element each.
  void step(std::size_t number) {
    const bool loops = random_.one_in(3);
    // Atomics and polls in a loop would leave few kernels to thread loops.
    const bool plain = loops || !random_.one_in(4);
    const Form& form = forms.at(random_.between(0, (plain ? plain_forms : forms.size()) - 1));
    const std::size_t spread = loops && random_.one_in(2) ? 3 : 1;
    const std::size_t rounds = loops ? 5 : 1;
    const std::size_t stride = random_.pick({0, 1, 1, 1, 2, 5}) * form.bytes;
    const std::size_t leap = random_.pick({0, 1, 64, 384}) * form.bytes;
    const std::size_t skew = plain && random_.one_in(6) ? 1 : 0;
    const std::size_t start = (random_.between(0, 255) * 16) + skew;
    const std::size_t period = random_.pick({1, 1, 7, 48});
    const std::size_t taking_part = random_.between(1, period);

    line("mov.u32 %round, 0; rem.u32 %rounds, %id, {}; add.u32 %rounds, %rounds, {};", spread,
         rounds);
    line("again{}: mad.wide.u32 %at, %id, {}, %arena;", number, stride);
    line("mad.wide.u32 %at, %round, {}, %at; add.u64 %at, %at, {};", leap, start);
    line("rem.u32 %w, %id, {}; setp.lt.u32 %p, %w, {};", period, taking_part);
    line(".loc 1 {} 1\n@%p {} {};", 100 + number, form.opcode, form.operands);
    auto& made = made_.instructions[number];
    made.site = {form.use, form.opcode,
                 static_cast<std::uint32_t>(std::ranges::count(made_.text, '\n')), "random.cu",
                 static_cast<std::uint32_t>(100 + number)};
    made.bytes = form.bytes;
    made.reads = form.reads;
    made.writes = form.use != Use::read && form.use != Use::poll;
    if (loops) {
      line("add.u32 %round, %round, 1; setp.lt.u32 %p, %round, %rounds; @%p bra again{};", number);
    }

    const auto [x, y, z] = made_.shape.block;
    for (std::uint32_t id = 0; id < 6 * x * y * z; ++id) {
      const std::uint32_t block = id / (x * y * z);
      for (std::size_t round = 0; round < rounds + (id % spread) && id % period < taking_part;
           ++round) {
        made.accesses.push_back({{block % 3, block / 3, 0},
                                 {id % x, id / x % y, id / (x * y) % z},
                                 start + (id * stride) + (round * leap)});
      }
    }
  }

  Random random_;
  RandomAccesses made_;
};

}  // namespace

RandomAccesses random_accesses(std::uint64_t seed) { return Generator(seed).kernel(); }

}  // namespace pitchwise::testing
