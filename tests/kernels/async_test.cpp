// cp.async, mbarrier and alloca. tests/source has what the checker says of them.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "kernels/launcher.hpp"

namespace pitchwise::testing {
namespace {

class Asynchrony : public ::testing::TestWithParam<bool>, protected Launcher {
 protected:
  static constexpr std::size_t threads = 64;

  /// Each thread has 16 bytes at %own, which hold 1 to 16 at first, and 16 of `cells` at %cell.
  std::span<std::uint8_t> after(const std::string& body, const std::string& functions = "") {
    std::vector<std::uint8_t> bytes(16 * threads);
    for (std::size_t i = 0; i < bytes.size(); ++i)
      bytes[i] = static_cast<std::uint8_t>((i % 16) + 1);
    const auto memory = upload(bytes);
    const std::string text = fmt::format(
        "{}{} .entry test(.param .u64 memory) {{ .reg .pred %p; .reg .b32 %t, %cell, %r<4>; .reg "
        ".b64 %own, %d<3>; "
        ".shared .align 16 .b8 cells[1024]; .shared .b64 barrier; ld.param.u64 %own, [memory]; "
        "mov.u32 %t, %tid.x; "
        "mad.wide.u32 %own, %t, 16, %own; mov.u32 %cell, cells; mad.lo.u32 %cell, %t, 16, "
        "%cell;\n{} }}",
        ptx_header, functions, body);
    run(device.load(text, {.vectorise = GetParam()}).kernel("test"), {.grid = 1, .block = threads},
        memory.data());
    return memory;
  }
};

INSTANTIATE_TEST_SUITE_P(, Asynchrony, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "vectorised" : "resumable"; });

TEST_P(Asynchrony, ACopyFillsWhatItDoesNotReadWithZeros) {
  for (const std::size_t size : {4U, 8U, 16U}) {
    const std::pair<std::string, std::function<std::size_t(std::size_t)>> sources[] = {
        {"", [=](std::size_t) { return size; }},
        {", 3", [](std::size_t) { return 3U; }},
        {", %r0", [=](std::size_t thread) { return thread % (size + 1); }},
        {", %r1", [=](std::size_t thread) { return thread < 9 ? size : 0; }},
        {", %p", [=](std::size_t thread) { return thread < 9 ? 0 : size; }}};
    for (const auto& [operand, taken] : sources) {
      const auto bytes = after(fmt::format(
          "st.shared.v2.b64 [%cell], {{-1, -1}}; rem.u32 %r0, %t, {0} + 1; setp.lt.u32 %p, %t, 9; "
          "selp.b32 %r1, {0}, 0, %p; "
          "cp.async.ca.shared.global.L2::128B [%cell], [%own], {0}{1}; cp.async.commit_group; "
          "cp.async.wait_group 0; "
          "ld.shared.v2.b64 {{%d0, %d1}}, [%cell]; st.global.v2.b64 [%own], {{%d0, %d1}};",
          size, operand));
      for (std::size_t i = 0; i < bytes.size(); ++i) {
        const std::size_t beyond = i % 16 < size ? 0 : 255;
        ASSERT_EQ(bytes[i], i % 16 < taken(i / 16) ? (i % 16) + 1 : beyond)
            << size << operand << " at " << i;
      }
    }
  }
}

TEST_P(Asynchrony, AGuardSkipsTheWholeCopy) {
  const auto bytes = after(
      "st.shared.b32 [%cell], 77; setp.lt.u32 %p, %t, 9; @!%p cp.async.cg.shared.global [%cell], "
      "[%own], 16; "
      "cp.async.wait_all; ld.shared.b32 %r0, [%cell]; st.global.b32 [%own], %r0;");
  for (std::size_t thread = 0; thread < threads; ++thread)
    EXPECT_EQ(bytes[16 * thread], thread < 9 ? 77 : 1);
}

// In each of three phases, a thread publishes a number and then reads that of the opposite thread.
// The last thread drops out in the first phase, and its number stays.
TEST_P(Asynchrony, ABarrierCompletesOnePhaseAfterAnother) {
  const auto bytes = after(R"(
    setp.eq.u32 %p, %t, 0; @%p mbarrier.init.shared.b64 [barrier], 65; bar.sync 0;
    @%p mbarrier.arrive_drop.noComplete.shared.b64 %d0, [barrier], 1;
    @%p mbarrier.pending_count.b64 %r0, %d0; @%p st.global.u8 [%own+8], %r0; bar.sync 0;
    mov.u32 %r0, 0;
  round:
    add.u32 %r1, %t, %r0; add.u32 %r2, %cell, %r0; st.shared.u8 [%r2], %r1;
    setp.eq.u32 %p, %t, 63; @%p st.shared.u16 [%cell+2], 99; @%p st.shared.u8 [%cell+1], 99;
    @%p mbarrier.arrive_drop.shared.b64 _, [barrier]; @%p ret;
    cp.async.mbarrier.arrive.shared.b64 [barrier]; mbarrier.arrive.shared.b64 %d0, [barrier];
  wait:
    mbarrier.test_wait.shared.b64 %p, [barrier], %d0; @!%p bra wait;
    and.b32 %r1, %r0, 1; mbarrier.test_wait.parity.shared.b64 %p, [barrier], %r1; @!%p trap;
    xor.b32 %r2, %r2, 1008; ld.shared.u8 %r1, [%r2]; mad.wide.u32 %d1, %r0, 1, %own; st.global.u8 [%d1], %r1;
    add.u32 %r0, %r0, 1; setp.lt.u32 %p, %r0, 3; @%p bra round;)");
  EXPECT_EQ(bytes[8], 65);
  for (std::size_t thread = 0; thread + 1 < threads; ++thread) {
    for (std::size_t phase = 0; phase < 3; ++phase)
      EXPECT_EQ(bytes[(16 * thread) + phase], thread == 0 && phase > 0 ? 99 : 63 - thread + phase)
          << thread;
  }
}

// The function takes a tenth of the stack each time, so it must give that back.
TEST_P(Asynchrony, AllocatedStackLastsUntilItsFunctionReturns) {
  const auto bytes = after(
      "mad.wide.u32 %d0, %t, 3, 1; alloca.u64 %d0, %d0, 256; st.local.u8 [%d0], %t; mov.u32 %r0, "
      "0; "
      "again: call spoil; stacksave.u64 %d1; alloca.u64 %d2, 50000; stackrestore.u64 %d1; "
      "add.u32 %r0, %r0, 1; setp.lt.u32 %p, %r0, 30; @%p bra again; bar.sync 0; "
      "ld.local.u8 %r0, [%d0]; st.global.u8 [%own], %r0; cvta.local.u64 %d0, %d0; st.global.u8 "
      "[%own+1], %d0;",
      ".func spoil { .reg .b64 %at; alloca.u64 %at, 50000; st.local.b64 [%at+49992], -1; ret; }");
  for (std::size_t thread = 0; thread < threads; ++thread) {
    EXPECT_EQ(bytes[16 * thread], thread);
    EXPECT_EQ(bytes[(16 * thread) + 1], 0);
  }
  EXPECT_THAT([&] { after("alloca.u64 %d0, 600000;"); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr("stack")));
}

}  // namespace
}  // namespace pitchwise::testing
