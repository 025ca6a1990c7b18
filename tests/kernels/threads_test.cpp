// Hand-written PTX for what the forms cannot show: shapes, exits, contention and calls.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cstdlib>
#include <fstream>
#include <numeric>

#include "kernels/launcher.hpp"
#include "kernels/random_kernel.hpp"
#include "support/random.hpp"

namespace pitchwise::testing {
namespace {

using Words = std::vector<std::uint32_t>;

// %t is the thread's number in its block, and %own points to its word of %out.
constexpr std::string_view threads_frame = R"({}{}
.visible .entry test(.param .u64 out) {{
  .reg .pred %p, %q;
  .reg .b32 %t, %i, %r<4>;
  .reg .b64 %out, %own, %rd<4>;
  .shared .align 8 .b32 cells[128];
  mov.u32 %r0, %tid.z; mov.u32 %r1, %ntid.y; mov.u32 %r2, %tid.y; mad.lo.u32 %t, %r0, %r1, %r2;
  mov.u32 %r1, %ntid.x; mov.u32 %r2, %tid.x; mad.lo.u32 %t, %t, %r1, %r2;
  mov.u32 %r0, %ctaid.z; mov.u32 %r1, %nctaid.y; mov.u32 %r2, %ctaid.y;
  mad.lo.u32 %i, %r0, %r1, %r2;
  mov.u32 %r1, %nctaid.x; mov.u32 %r2, %ctaid.x; mad.lo.u32 %i, %i, %r1, %r2;
  mad.lo.u32 %i, %i, {}, %t;
  ld.param.u64 %out, [out];
  mad.wide.u32 %own, %i, 4, %out;
  {}
}}
)";

std::uint32_t volume(dim3 extent) { return extent.x * extent.y * extent.z; }

class Threads : public ::testing::TestWithParam<bool>, protected Launcher {
 protected:
  /// Gives `each` words for each thread, which start as zeros.
  Words launch(const LaunchOptions& shape, std::string_view body, std::string_view functions = {},
               std::size_t each = 1) {
    const auto out = upload(Words(each * volume(shape.grid) * volume(shape.block)));
    const std::string text =
        fmt::format(threads_frame, ptx_header, functions, volume(shape.block), body);
    run(device.load(text, {.vectorise = GetParam()}).kernel("test"), shape, out.data());
    return copy_of(out);
  }
};

/// The optimised IR of the last kernel that `launches` compiles.
std::string ir_of(const std::function<void()>& launches) {
  const std::string path = fmt::format("{}kernel{}.ll", ::testing::TempDir(), getpid());
  setenv("PITCHWISE_DUMP_IR", path.c_str(), 1);
  launches();
  unsetenv("PITCHWISE_DUMP_IR");
  std::string ir;
  std::getline(std::ifstream(path), ir, '\0');
  unlink(path.c_str());
  return ir;
}

INSTANTIATE_TEST_SUITE_P(, Threads, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "vectorised" : "resumable"; });

Words tabulate(std::uint32_t count, const std::function<std::uint32_t(std::uint32_t)>& value) {
  Words words;
  for (std::uint32_t i = 0; i < count; ++i) words.push_back(value(i));
  return words;
}

TEST_P(Threads, ResultsThatHardwareIsKnownToGive) {
  const std::vector<std::pair<const char*, std::uint32_t>> all{
      {"sub.cc.u32 %r0, 5, 3; addc.u32 %r0, 0, 0;", 1},
      {"add.cc.u32 %r0, 0, 0; subc.u32 %r0, 10, 3;", 6},
      {"mov.b32 %r0, 0x7E800001; rcp.rp.ftz.f32 %r0, %r0;", 0},
      {"bfe.u64 %rd0, 0xFFFF, 260, 4; cvt.u32.u64 %r0, %rd0;", 0},
      {".reg .b16 %h; mov.b32 %r0, 1; cvt.rp.ftz.f16.f32 %h, %r0; cvt.u32.u16 %r0, %h;", 1},
      {"mov.u32 %r1, 5; st.u32 [%own], %r1 + 2; ld.u32 %r0, [%own];", 7},
      {"mov.v8.b32 {%r1, _, _, _, _, _, _, %r0}, {1, 2, 3, 4, 5, 6, 7, 8};", 8},
      {".reg .v2 .u32 %v; mov.v2.u32 %v, {3, 4}; call (%v), swapped, (%v, 10); mov.u32 %r0, %v.x;",
       14},
      {"st.shared.u32 [sized+256], 9; ld.shared.u32 %r0, [sized+256]; mov.u32 %r1, "
       "%total_smem_size; add.u32 %r0, %r0, %r1;",
       269},
      {"mov.u64 %rd0, 0; mov.u64 %rd1, nothing; call vprintf, (%rd1, %rd0); mov.u32 %r0, 2;", 2}};
  for (const auto& [body, wanted] : all) {
    EXPECT_EQ(launch({.grid = 1, .block = 1}, fmt::format("{} st.u32 [%own], %r0;", body), R"(
      .extern .shared .align 4 .b8 sized[260];
      .extern .func vprintf(.param .b64 text, .param .b64 values);
      .global .b8 nothing[1];
      .func (.reg .v2 .u32 %to) swapped(.reg .v2 .u32 %from, .reg .u32 %more) {
        add.u32 %to.x, %from.y, %more; mov.u32 %to.y, %from.x; ret;
      })"),
              Words{wanted})
        << body;
  }
}

TEST_P(Threads, SpecialRegisters) {
  constexpr std::uint32_t threads = 5 * 3 * 7;
  constexpr std::uint32_t all = threads * 2 * 4 * 3;
  const auto registers_of = [](std::uint32_t index) {
    const std::uint32_t t = index % threads;
    const std::uint32_t block = index / threads;
    const std::uint32_t own = 1U << t % 32;
    return std::vector<std::pair<const char*, std::uint32_t>>{{"tid.x", t % 5},
                                                              {"tid.y", t / 5 % 3},
                                                              {"tid.z", t / 15},
                                                              {"ntid.x", 5},
                                                              {"ntid.y", 3},
                                                              {"ntid.z", 7},
                                                              {"ctaid.x", block % 2},
                                                              {"ctaid.y", block / 2 % 4},
                                                              {"ctaid.z", block / 8},
                                                              {"nctaid.x", 2},
                                                              {"nctaid.y", 4},
                                                              {"nctaid.z", 3},
                                                              {"laneid", t % 32},
                                                              {"warpid", t / 32},
                                                              {"lanemask_eq", own},
                                                              {"lanemask_lt", own - 1},
                                                              {"lanemask_le", own | (own - 1)},
                                                              {"lanemask_ge", ~(own - 1)},
                                                              {"lanemask_gt", ~(own | (own - 1))},
                                                              {"dynamic_smem_size", 100}};
  };
  std::string body;
  std::size_t count = 0;
  for (const auto& [name, value] : registers_of(0)) {
    body += fmt::format("mov.u32 %r0, %{}; st.u32 [%own+{}], %r0;\n", name, count++ * all * 4);
  }
  const Words got = launch({{2, 4, 3}, {5, 3, 7}, 100}, body, {}, count);
  for (std::uint32_t index = 0; index < all; ++index) {
    for (std::size_t at = index; const auto& [name, value] : registers_of(index)) {
      ASSERT_EQ(got[at], value) << name << " in thread " << index << " of the grid";
      at += all;
    }
  }
}

TEST_P(Threads, ClocksAdvanceAndIdentifiersAreInRange) {
  // Each loop ends only if its clock is read anew, and moves.
  EXPECT_EQ(launch({3, 2}, R"(
    mov.u32 %r0, %clock;
    a: mov.u32 %r1, %clock; setp.eq.u32 %p, %r0, %r1; @%p bra a;
    mov.u64 %rd0, %clock64;
    b: mov.u64 %rd1, %clock64; setp.le.u64 %p, %rd1, %rd0; @%p bra b;
    mov.u64 %rd0, %globaltimer;
    c: mov.u64 %rd1, %globaltimer; setp.le.u64 %p, %rd1, %rd0; @%p bra c;
    mov.u32 %r0, %smid; mov.u32 %r1, %nsmid; setp.lt.u32 %p, %r0, %r1;
    mov.u32 %r0, %warpid; mov.u32 %r1, %nwarpid; setp.lt.and.u32 %p, %r0, %r1, %p;
    @%p st.u32 [%own], 1;)"),
            Words(6, 1));
}

TEST_P(Threads, WarpsRunAcrossRowsAndTheLastIsShort) {
  const LaunchOptions shape{2, {5, 3, 3}};
  const Words lanes = tabulate(90, [](std::uint32_t i) { return i % 45 < 32 ? ~0U : 0x1fffU; });
  EXPECT_EQ(launch(shape, "activemask.b32 %r0; st.u32 [%own], %r0;"), lanes);
  EXPECT_EQ(launch(shape, "mov.pred %p, 1; vote.sync.ballot.b32 %r0, %p, -1; st.u32 [%own], %r0;"),
            lanes);
  EXPECT_EQ(launch(shape, "shfl.sync.down.b32 %r0, %t, 6, 31, -1; st.u32 [%own], %r0;"),
            tabulate(90, [](std::uint32_t i) {
              const std::uint32_t t = i % 45;
              return (t % 32) + 6 < 32 && t + 6 < 45 ? t + 6 : t;
            }));
}

TEST_P(Threads, LanesThatHaveExitedAreNotWaitedFor) {
  constexpr std::uint32_t evens = 0x5555'5555;
  const std::pair<const char*, std::uint32_t> cases[] = {
      {"vote.sync.ballot.b32 %r0, !%p, -1;", evens},
      {"vote.sync.all.pred %q, !%p, -1; selp.b32 %r0, 7, 8, %q;", 7},
      {"match.any.sync.b32 %r0, %r0, -1;", evens},
      {"redux.sync.add.u32 %r0, 3, -1;", 48},
      {"bar.warp.sync -1; activemask.b32 %r0;", evens},
      {"barrier.red.popc.u32 %r0, 0, !%p;", 32}};
  for (const auto& [code, value] : cases) {
    EXPECT_EQ(launch({1, 64}, fmt::format("and.b32 %r0, %t, 1; setp.ne.u32 %p, %r0, 0; @%p exit; "
                                          "{} st.u32 [%own], %r0;",
                                          code)),
              tabulate(64, [even = value](std::uint32_t t) { return t % 2 == 0 ? even : 0; }))
        << code;
  }
}

TEST_P(Threads, AnExitReleasesThoseWhoAlreadyWait) {
  EXPECT_EQ(launch({2, 96}, R"(
    setp.lt.u32 %p, %t, 64; @%p bra wait;
    st.shared.u32 [cells], 5; nanosleep.u32 1; ret;
    wait: bar.sync 0; ld.shared.u32 %r0, [cells]; st.u32 [%own], %r0;)"),
            tabulate(192, [](std::uint32_t i) { return i % 96 < 64 ? 5U : 0U; }));
}

// The last warp produces for the first, while the middle one waits for both at another barrier.
TEST_P(Threads, ProducerAndConsumerAtNamedBarriers) {
  EXPECT_EQ(
      launch({2, 96}, R"(
    mov.u32 %r0, 0; mov.u32 %r1, 0;
    mov.u32 %r2, %laneid; mov.u32 %r3, cells; mad.lo.u32 %r2, %r2, 4, %r3;
    setp.lt.u32 %p, %t, 32; @%p bra consume;
    setp.lt.u32 %p, %t, 64; @%p bra done;
    produce:
      add.u32 %r0, %r0, 1; mul.lo.u32 %r3, %r0, %t; st.shared.u32 [%r2], %r3;
      bar.arrive 1, 64;
      bar.sync 2, 64;
      setp.lt.u32 %p, %r0, 4; @%p bra produce;
      bra done;
    consume:
      bar.sync 1, 64;
      ld.shared.u32 %r3, [%r2];
      barrier.arrive.aligned 2, 64;
      mad.lo.u32 %r1, %r1, 10, %r3;
      add.u32 %r0, %r0, 1; setp.lt.u32 %p, %r0, 4; @%p bra consume;
    done: bar.sync 0; st.u32 [%own], %r1;)"),
      tabulate(192, [](std::uint32_t i) { return i % 96 < 32 ? 1234 * ((i % 96) + 64) : 0; }));
}

TEST_P(Threads, ABarrierCountsAShortWarpAsWhole) {
  EXPECT_EQ(launch({1, 40}, R"(
    setp.eq.u32 %p, %t, 39; @%p st.shared.u32 [cells], 9;
    bar.sync 1, 64;
    ld.shared.u32 %r0, [cells]; st.u32 [%own], %r0;)"),
            Words(40, 9));
}

TEST_P(Threads, BlocksTakeDifferentPathsThroughBarriers) {
  // Block b rotates its values b times.
  EXPECT_EQ(launch({5, 50}, R"(
    mov.u64 %rd0, cells; mad.wide.u32 %rd1, %t, 4, %rd0;
    add.u32 %r0, %t, 1; rem.u32 %r0, %r0, 50; mad.wide.u32 %rd2, %r0, 4, %rd0;
    mov.u32 %r0, %t; mov.u32 %r1, %ctaid.x;
    again:
      setp.eq.u32 %p, %r1, 0; @%p bra done;
      st.shared.u32 [%rd1], %r0; bar.sync 0; ld.shared.u32 %r0, [%rd2]; bar.sync 0;
      sub.u32 %r1, %r1, 1; bra again;
    done: st.u32 [%own], %r0;)"),
            tabulate(250, [](std::uint32_t i) { return (i + (i / 50)) % 50; }));
}

// A count that comes from the thread only through control flow is no more uniform for that.
TEST_P(Threads, AValueChosenByABranchDiffersBetweenThreads) {
  EXPECT_EQ(launch({1, 64}, R"(
    mov.u32 %r1, 1; setp.lt.u32 %p, %t, 32; @%p bra start; mov.u32 %r1, 3;
    start: mov.u32 %r0, 0; mov.pred %q, 1;
    again:
      barrier.red.popc.u32 %r2, 0, %q; add.u32 %r0, %r0, %r2;
      sub.u32 %r1, %r1, 1; setp.ne.u32 %p, %r1, 0; @%p bra again;
    st.u32 [%own], %r0;)"),
            tabulate(64, [](std::uint32_t t) { return t < 32 ? 64U : 128U; }));
}

TEST_P(Threads, AtomicsLoseNothingUnderContention) {
  constexpr std::uint32_t all = 512 * 128;
  const Words got = launch({512, 128}, R"(
    red.global.add.u32 [%out], 1;
    red.global.add.f32 [%out+4], 1.0;
    red.global.add.u64 [%out+8], 0x80000000;
    red.global.inc.u32 [%out+16], 999;
    red.global.dec.u32 [%out+20], 999;
    red.global.max.u32 [%out+24], %i;
    mul.lo.u32 %r0, %i, %i; red.global.xor.b32 [%out+28], %r0;
    // Two halves of one word, each added to 1024 times.
    setp.lt.u32 %p, %t, 4; and.b32 %r0, %t, 1; mad.wide.u32 %rd0, %r0, 2, %out;
    { .reg .b16 %h; mov.b16 %h, 0x3c00; @%p red.global.add.noftz.f16 [%rd0+32], %h; }
    mov.u32 %r0, 0;
    retry:
      add.u32 %r1, %r0, 3; atom.global.cas.b32 %r2, [%out+36], %r0, %r1;
      setp.ne.u32 %p, %r2, %r0; mov.u32 %r0, %r2; @%p bra retry;)");
  std::uint32_t squares = 0;
  for (std::uint32_t i = 0; i < all; ++i) squares ^= i * i;
  EXPECT_THAT(
      Words(got.begin(), got.begin() + 10),
      ::testing::ElementsAre(all, std::bit_cast<std::uint32_t>(float{all}), 0, all / 2, all % 1000,
                             1000 - (all % 1000), all - 1, squares, 0x6400'6400, 3 * all));
}

TEST_P(Threads, AtomicsHandOutEachTicketOnce) {
  Words got = launch({64, 128}, R"(
    st.shared.u32 [cells], 0; bar.sync 0;
    atom.shared.add.u32 %r0, [cells], 1; bar.sync 0;
    setp.eq.u32 %p, %r0, 0; @%p atom.global.add.u32 %r1, [next], 128;
    @%p st.shared.u32 [cells+4], %r1; bar.sync 0;
    ld.shared.u32 %r1, [cells+4]; add.u32 %r0, %r0, %r1; st.u32 [%own], %r0;)",
                     ".global .u32 next;");
  std::ranges::sort(got);
  EXPECT_EQ(got, tabulate(64 * 128, std::identity()));
}

// %rd0 and %rd1 are equal, which the compiler cannot know. The vectoriser would like to merge the
// strided accesses on either side of the one in the middle.
TEST_P(Threads, AThreadSeesItsOwnStridedAccessesInOrder) {
  const std::string pointers = R"(
    mad.wide.u32 %rd0, %t, 8, %out; mov.u32 %r3, %dynamic_smem_size; mad.wide.u32 %rd1, %r3, 1, %rd0;
    add.u32 %r0, %t, 1000;)";
  const auto pairs = [&](const char* body, std::uint32_t first, std::uint32_t second) {
    EXPECT_EQ(
        launch({1, 256}, pointers + body, {}, 2),
        tabulate(512, [&](std::uint32_t i) { return (i / 2) + (i % 2 == 0 ? first : second); }))
        << body;
  };
  pairs("st.u32 [%rd0], %r0; ld.u32 %r1, [%rd1]; add.u32 %r1, %r1, 1; st.u32 [%rd0+4], %r1;", 1000,
        1001);
  pairs("st.u32 [%rd0], %r0; st.u32 [%rd1], %t; st.u32 [%rd0+4], %r0;", 0, 1000);
  pairs(
      "ld.u32 %r1, [%rd0]; st.u32 [%rd1+4], %r0; ld.u32 %r2, [%rd0+4]; add.u32 %r1, %r1, %r2;"
      "st.u32 [%rd1], %r1;",
      1000, 1000);
}

TEST_P(Threads, AnOperationWithNoMaskWaitsForALaneThatOnlyPolls) {
  EXPECT_EQ(launch({1, 32}, R"(
    mov.u32 %r2, 3; setp.eq.u32 %p, %t, 0;
    again:
      @%p atom.global.add.u32 %r0, [next], 7; shfl.idx.b32 %r1, %r0, 0, 31;
      sub.u32 %r2, %r2, 1; setp.ne.u32 %q, %r2, 0; @!%q bra done;
      @!%p bra again; nanosleep.u32 1; bra again;
    done: st.u32 [%own], %r1;)",
                   ".global .u32 next;"),
            Words(32, 14));
}

TEST_P(Threads, ButNotForOneThatWaitsForIt) {
  EXPECT_EQ(launch({1, 2}, R"(
    setp.eq.u32 %p, %t, 0; @%p bra spin;
    activemask.b32 %r0; st.volatile.global.u32 [flag], %r0; ret;
    spin: ld.volatile.global.u32 %r0, [flag]; setp.eq.u32 %q, %r0, 0; @%q bra spin;
    st.u32 [%own], %r0;)",
                   ".global .u32 flag;"),
            (Words{2, 0}));
}

TEST_P(Threads, TheNthSetBit) {
  constexpr std::uint32_t mask = 0x9000'a46d;
  // Each thread is a base, and each block an offset from -11 to 11.
  EXPECT_EQ(launch({23, 32}, fmt::format("mov.u32 %r1, %ctaid.x; sub.s32 %r1, %r1, 11;"
                                         "fns.b32 %r0, {}, %t, %r1; st.u32 [%own], %r0;",
                                         mask)),
            tabulate(23 * 32, [](std::uint32_t i) {
              const int offset = static_cast<int>(i / 32) - 11;
              if (offset == 0) return (mask >> (i % 32) & 1U) != 0 ? i % 32 : ~0U;
              int left = std::abs(offset);
              for (std::uint32_t at = i % 32; at < 32; at += offset > 0 ? 1 : ~0U) {
                if ((mask >> at & 1U) != 0 && --left == 0) return at;
              }
              return ~0U;
            }));
}

// Each would run long enough to be parked, on every host thread.
TEST_P(Threads, ManyBlocksPollWithoutWaitingForEachOther) {
  const std::size_t threads = thread_count();
  set_thread_count(32);
  const Words got = launch({20'000, 1}, R"(
    again: atom.global.add.u32 %r0, [%own], 1; setp.lt.u32 %p, %r0, 999; @%p bra again;)");
  set_thread_count(threads);
  EXPECT_EQ(got, Words(20'000, 1000));
}

TEST_P(Threads, DeepRecursion) {
  EXPECT_EQ(launch({1, 2}, "call (%r0), sum, (3000); st.u32 [%own], %r0;", R"(
    .func (.reg .b32 %total) sum(.reg .b32 %n) {
      .reg .pred %last; .reg .b32 %less;
      mov.u32 %total, 0; setp.eq.u32 %last, %n, 0; @%last ret;
      sub.u32 %less, %n, 1; call (%total), sum, (%less); add.u32 %total, %total, %n;
    })"),
            Words(2, 3000 * 3001 / 2));
}

TEST_P(Threads, RarerForms) {
  EXPECT_EQ(launch({}, R"(
    createpolicy.fractional.L2::evict_last.b64 %rd1, 1.0; fence.proxy.alias;
    ld.global.L2::cache_hint.u64 %rd0, [ring], %rd1; mov.u64 %rd2, ring;
    sub.u64 %rd0, %rd0, %rd2; st.u32 [%own], %rd0;
    mul.f32.ftz %r0, 2.0, 4.0; st.u32 [%own+4], %r0;
    mov.pred %q, 0; lop3.or.b32 %r0|%p, 6, 3, 0, 0xc0, %q; @%p st.u32 [%own+8], %r0;
    mov.pred %q, 1; lop3.and.b32 _|%p, 4, 3, 0, 0xc0, %q; @!%p st.u32 [%own+12], 9;)",
                   ".extern .func pure(); .global .u64 ring[2] = {generic(ring) + 8, pure};", 4),
            (Words{8, 0x4100'0000, 2, 9}));
}

constexpr std::string_view masked_copy = R"({0}
.visible .entry copy(.param .u64 flags, .param .u64 from, .param .u64 to) {{
  .reg .pred %p; .reg .b32 %i, %r; .reg .b64 %at, %value;
  mov.u32 %i, %ctaid.x; mov.u32 %r, %tid.x; mad.lo.u32 %i, %i, 64, %r;
  ld.param.u64 %at, [flags]; mad.wide.u32 %at, %i, 4, %at; ld.global.u32 %r, [%at];
  setp.eq.u32 %p, %r, 0; @%p bra done;
  ld.param.u64 %at, [from]; mad.wide.u32 %at, %i, {1}, %at; ld.global.u{2} %value, [%at];
  ld.param.u64 %at, [to]; mad.wide.u32 %at, %i, {1}, %at; st.global.u{2} [%at], %value;
  done: ret;
}})";

// The last threads' elements lie on a forbidden page, so not even writing back what was there goes
// unseen.
TEST_P(Threads, ThreadsThatSkipAStoreTouchNothing) {
  constexpr std::size_t threads = 256;
  constexpr std::size_t reachable = threads - 13;
  const auto page = static_cast<std::size_t>(getpagesize());
  auto* pages = static_cast<std::uint8_t*>(
      mmap(nullptr, 4 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  for (const std::size_t open : {0U, 2U}) {
    ASSERT_EQ(mprotect(pages + (open * page), page, PROT_READ | PROT_WRITE), 0);
  }
  Random random(1);
  const std::pair<const char*, std::function<bool(std::size_t)>> conditions[] = {
      {"all", [](std::size_t) { return true; }},
      {"none", [](std::size_t) { return false; }},
      {"ragged", [](std::size_t i) { return i >= 3 && i < 101; }},
      {"all but a few", [](std::size_t i) { return i % 37 != 0; }},
      {"random", [&](std::size_t) { return random.one_in(2); }}};
  for (const std::size_t size : {1U, 2U, 4U, 8U}) {
    const std::string text = fmt::format(masked_copy, ptx_header, size, 8 * size);
    const Kernel kernel = device.load(text, {.vectorise = GetParam()}).kernel("copy");
    const std::span from(pages + page - (reachable * size), reachable * size);
    const std::span to(from.data() + (2 * page), from.size());
    for (const auto& [name, holds] : conditions) {
      const auto flags = zeros(threads);
      for (std::size_t i = 0; i < reachable; ++i) flags[i] = holds(i) ? 1 : 0;
      std::vector<std::uint8_t> wanted;
      for (std::size_t i = 0; i < from.size(); ++i) {
        from[i] = static_cast<std::uint8_t>(random.between(0, 255));
        to[i] = static_cast<std::uint8_t>(~from[i]);
        wanted.push_back(flags[i / size] != 0 ? from[i] : to[i]);
      }
      run(kernel, {threads / 64, 64}, flags.data(), from.data(), to.data());
      EXPECT_EQ(copy_of(to), wanted) << name << ", elements of " << size << " bytes";
    }
  }
  munmap(pages, 4 * page);
}

// --gtest_random_seed=N gives other kernels.
TEST_P(Threads, RandomKernelsAgreeWithTheHost) {
  constexpr int count = 40;
  for (int i = 0; i < count; ++i) {
    const int seed = (GTEST_FLAG_GET(random_seed) * count) + i;
    const RandomKernel made = random_kernel(static_cast<std::uint64_t>(seed));
    const Kernel kernel = device.load(made.text, {.vectorise = GetParam()}).kernel("random");
    const auto out = upload(Words(made.wanted.size()));
    run(kernel, made.shape, out.data());
    ASSERT_EQ(copy_of(out), made.wanted) << "seed " << seed << ":\n" << made.text;
    ASSERT_EQ(explain(kernel).starts_with("thread loops"), GetParam()) << explain(kernel) << ":\n"
                                                                       << made.text;
  }
}

TEST_P(Threads, CallsInTheWaysThatClangDoesNotWrite) {
  constexpr std::string_view functions = R"(
    .func (.reg .u32 %d) twice(.reg .u32 %a);
    .func (.reg .u32 %d) twice(.reg .u32 %a) { add.u32 %d, %a, %a; ret; }
    .func (.reg .u32 %d) plus_one(.reg .u32 %a) { add.u32 %a, %a, 1; mov.u32 %d, %a; }
    .func leave { exit; }
    .global .u64 both[2] = {twice, plus_one};)";
  EXPECT_EQ(launch({1, 40}, R"(
    call.uni (%r0), plus_one, (%t);
    setp.lt.u32 %p, %t, 10; @%p call (%r0), twice, (%r0);
    and.b32 %r1, %t, 1; mov.u64 %rd0, both; mad.wide.u32 %rd0, %r1, 8, %rd0;
    ld.global.u64 %rd0, [%rd0];
    either: .calltargets twice, plus_one;
    call (%r0), %rd0, (%r0), either;
    setp.eq.u32 %p, %t, 33; @%p call leave;
    st.u32 [%own], %r0;)",
                   functions),
            tabulate(40, [](std::uint32_t t) {
              const std::uint32_t value = (t + 1) * (t < 10 ? 2 : 1);
              if (t == 33) return 0U;
              return t % 2 == 0 ? 2 * value : value + 1;
            }));
}

TEST_P(Threads, ALastParameterWithNoSizeTakesAnyOrNone) {
  constexpr std::string_view functions = R"(
    .func (.reg .u32 %d) sum(.reg .u32 %n, .param .align 4 .b8 terms[]) {
      .reg .pred %p; .reg .b32 %term; .reg .b64 %at; .local .b32 own;
      st.local.b32 [own], 0; mov.u32 %d, 0; mov.u64 %at, terms;
      again: setp.eq.u32 %p, %n, 0; @%p ret; ld.local.u32 %term, [%at]; add.u32 %d, %d, %term;
      add.u64 %at, %at, 4; sub.u32 %n, %n, 1; bra again; }
    .func (.reg .u32 %d) second(.param .align 4 .b8 terms[]) { ld.param.u32 %d, [terms+4]; })";
  EXPECT_EQ(launch({1, 40}, R"(.param .align 16 .b8 many[32], two[8];
    st.param.v4.u32 [many], {1, 2, 3, 4}; st.param.v4.u32 [many+16], {5, 6, 7, %t};
    st.param.v2.u32 [two], {0, 1000}; call (%r0), second, (two);
    call (%r1), sum, (0); add.u32 %r0, %r0, %r1;
    call (%r1), sum, (8, many); add.u32 %r0, %r0, %r1;
    mov.u64 %rd0, sum; mov.u32 %r2, 5; any: .calltargets sum;
    call (%r1), %rd0, (%r2, many), any; add.u32 %r0, %r0, %r1; st.u32 [%own], %r0;)",
                   functions),
            tabulate(40, [](std::uint32_t t) { return 1000 + 28 + t + 15; }));
}

TEST_P(Threads, AFunctionReadsItsKernelsParameters) {
  constexpr std::string_view functions = R"(
    .func put(.reg .b64 %at, .reg .b64 %generic) {
      .reg .b64 %out; ld.param::entry.u64 %out, [%at]; st.u32 [%out], 5;
      cvta.to.param.u64 %at, %generic; ld.param::entry.u64 %out, [%at]; st.u32 [%out+4], 6; })";
  EXPECT_EQ(launch({}, "mov.u64 %rd0, out; cvta.param.u64 %rd1, %rd0; call put, (%rd0, %rd1);",
                   functions, 2),
            (Words{5, 6}));
}

// The first is the same in all threads.
TEST_P(Threads, RegistersOf128BitsOutliveBarriersAndCalls) {
  constexpr std::string_view functions = R"(
    .const .b128 wide[2] = {0x200000001, 3};
    .func (.reg .b128 %d) same(.reg .b128 %a) { mov.b128 %d, %a; })";
  EXPECT_EQ(launch({1, 40}, R"(.reg .b128 %all, %each;
    ld.const.b128 %all, [wide+8]; ld.const.u32 %r0, [wide+4]; mov.b128 %each, {0, 0, %r0, %t};
    bar.sync 0; call (%each), same, (%each);
    mov.b128 {%rd0, %rd1}, %all; mov.b128 {_, _, %r0, %r1}, %each; mad.lo.u64 %rd0, %rd1, 100, %rd0;
    cvt.u32.u64 %r2, %rd0; mad.lo.u32 %r0, %r0, %r1, %r2; st.u32 [%own], %r0;)",
                   functions),
            tabulate(40, [](std::uint32_t t) { return (2 * t) + 300; }));
}

TEST_P(Threads, AShortConstantAddressKeepsItsVariable) {
  EXPECT_EQ(
      launch({1, 2}, R"(mov.u32 %r0, low; mov.u32 %r1, high; setp.eq.u32 %p, %t, 0;
    selp.b32 %r0, %r0, %r1, %p; ld.const.u32 %r0, [%r0+4]; st.u32 [%own], %r0;)",
             ".const .u32 low[2] = {1, 2}; .global .b8 gap[9000]; .const .u32 high[2] = {3, 4};"),
      (Words{2, 4}));
}

// Some of these can pass their parameters in registers, and the others must not.
TEST_P(Threads, ParametersKeepTheirBytesHoweverTheyAreSplit) {
  constexpr std::string_view functions = R"(
    .func (.param .b32 d) narrow(.param .align 8 .b8 a[8]) {
      .reg .b32 %a, %b; .local .b32 kept;
      ld.param.s8 %a, [a]; st.local.b32 [kept], %a; ld.param.u16 %b, [a+4];
      st.param.b32 [a], 0; ld.local.b32 %a, [kept]; add.u32 %a, %a, %b; st.param.b32 [d], %a; }
    .func (.param .b32 d) upper(.param .align 8 .b8 a[8]) {
      .reg .b64 %a; ld.param.b64 %a, [a]; shr.u64 %a, %a, 32; st.param.b32 [d], %a; }
    .func (.param .b32 d) pointed(.param .align 8 .b8 a[8]) {
      .reg .b64 %a; mov.u64 %a, a; ld.local.b32 %a, [%a+4]; st.param.b32 [d], %a; }
    .func (.param .b32 d) nested(.param .align 8 .b8 a[8]) {
      .reg .b32 %a, %b; .local .b32 kept; .param .align 8 .b8 in[8]; .param .b32 out;
      ld.param.v2.b32 {%a, %b}, [a]; st.local.b32 [kept], 1000; st.param.v2.b32 [in], {%b, %a};
      call (out), upper, (in); ld.param.b32 %a, [out];
      { .param .align 8 .b8 in[8]; .param .b32 out; st.param.v2.b32 [in], {%b, 1};
        call (out), narrow, (in); ld.param.b32 %b, [out]; }
      add.u32 %a, %a, %b; ld.local.b32 %b, [kept]; add.u32 %a, %a, %b; st.param.b32 [d], %a; })";
  const std::pair<const char*, std::function<std::uint32_t(std::uint32_t)>> cases[] = {
      {"narrow", [](std::uint32_t t) { return t + (t < 128 ? 0U : ~255U) + 7; }},
      {"upper", [](std::uint32_t) { return 0x1'0007U; }},
      {"pointed", [](std::uint32_t) { return 0x1'0007U; }},
      {"nested", [](std::uint32_t t) { return t + 8 + 1000; }}};
  for (const auto& [name, wanted] : cases) {
    const std::string body = fmt::format(R"(.param .align 8 .b8 a[8]; .param .b32 d;
      st.param.b32 [a], %t; st.param.b32 [a+4], 0x10007; call (d), {}, (a);
      ld.param.b32 %r0, [d]; st.u32 [%own], %r0;)",
                                         name);
    EXPECT_EQ(launch({1, 200}, body, functions), tabulate(200, wanted)) << name;
  }
}

TEST_P(Threads, LoopsAndCallsAreVectorisedAcrossThreads) {
  constexpr std::string_view square = R"(.func (.param .f32 d) square(.param .f32 a) {
    .reg .f32 %a; ld.param.f32 %a, [a]; bar.sync 0; mul.f32 %a, %a, %a; st.param.f32 [d], %a; })";
  const std::pair<const char*, std::uint32_t> cases[] = {
      {R"(again: mad.wide.s32 %rd0, %i, 4, %out; ld.u32 %r0, [%rd0]; cvt.rn.f32.u32 %r1, %i;
          mul.f32 %r1, %r1, %r1; cvt.rzi.u32.f32 %r1, %r1; add.u32 %r0, %r0, %r1; st.u32 [%rd0], %r0;
          add.s32 %i, %i, 128; setp.lt.s32 %p, %i, 1000; @%p bra again;)",
       1000},
      {R"(.param .f32 a, d; cvt.rn.f32.u32 %r1, %i; st.param.f32 [a], %r1; call (d), square, (a);
          ld.param.f32 %r1, [d]; cvt.rzi.u32.f32 %r1, %r1; st.u32 [%own], %r1;)",
       128}};
  for (const auto& [body, count] : cases) {
    Words got;
    const std::string ir = ir_of([&, text = body] { got = launch({2, 64}, text, square, 8); });
    EXPECT_EQ(got, tabulate(1024, [end = count](std::uint32_t i) { return i < end ? i * i : 0; }));
    EXPECT_EQ(ir.find("fmul <") != std::string::npos, GetParam()) << body;
  }
}

TEST_P(Threads, APredicateThatALoopFlipsIsNoIndex) {
  EXPECT_EQ(launch({1, 64}, R"(.reg .b32 %round, %sum; setp.lt.u32 %q, %t, 20; mov.u32 %round, 0;
    mov.u32 %sum, 0;
    again: @%q add.u32 %sum, %sum, %t; mov.pred %q, !%q;
    add.u32 %round, %round, 1; setp.lt.u32 %p, %round, 6; @%p bra again;
    st.u32 [%own], %sum;)"),
            tabulate(64, [](std::uint32_t t) { return 3 * t; }));
}

// As in an unrolled loop, each barrier is outlived by a register of its own that all threads share.
TEST_P(Threads, CodeGrowsOnlyInProportionToTheBarriers) {
  const auto lines_for = [&](std::uint32_t barriers) {
    std::string body = ".reg .b32 %c<64>; ld.const.u32 %c0, [three];";
    for (std::uint32_t i = 1; i <= barriers; ++i) {
      body += fmt::format("bar.sync 0; add.u32 %c{}, %c{}, 2;", i, i - 1);
    }
    body += fmt::format("st.u32 [%own], %c{};", barriers);
    const std::string ir = ir_of([&] {
      EXPECT_EQ(launch({1, 32}, body, ".const .u32 three = 3;"), Words(32, 3 + (2 * barriers)));
    });
    return std::ranges::count(ir, '\n');
  };
  EXPECT_LT(lines_for(48), 5 * lines_for(12));
}

TEST_P(Threads, InitialisersInTheWaysThatClangDoesNotWrite) {
  constexpr std::string_view variables = R"(
    .global .s32 rows[][3] = {{1, -2}, {4, 5, 2 * 3}};
    .const .f32 half = 0.5;
    .global .align 8 .v2 .u16 pair = {1, 2};
    .global .u64 pointers[] = {rows + 12, generic(half)};
    .global .align 128 .b8 aligned[1];)";
  EXPECT_EQ(launch({}, R"(
    ld.global.u32 %r0, [rows+4]; st.u32 [%own], %r0;
    ld.global.u32 %r0, [rows+8]; st.u32 [%own+4], %r0;
    ld.global.u64 %rd0, [pointers]; ld.global.u32 %r0, [%rd0+8]; st.u32 [%own+8], %r0;
    ld.global.u64 %rd0, [pointers+8]; ld.u32 %r0, [%rd0]; st.u32 [%own+12], %r0;
    ld.global.u32 %r0, [pair]; st.u32 [%own+16], %r0;
    mov.u64 %rd0, aligned; and.b64 %rd0, %rd0, 127; st.u32 [%own+20], %rd0;)",
                   variables, 6),
            (Words{~1U, 0, 6, 0x3f00'0000, 0x2'0001, 0}));
}

}  // namespace
}  // namespace pitchwise::testing
