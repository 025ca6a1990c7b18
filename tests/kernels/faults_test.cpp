// Kernels that go wrong in one thread of one block.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/mman.h>

#include <csignal>
#include <thread>

#include "kernels/launcher.hpp"
#include "support/refusal.hpp"
#include "support/sanitizers.hpp"

namespace pitchwise::testing {
namespace {

using ::testing::HasSubstr;

// If armed, %block holds in block (1, 2, 1), and %bad in its thread (5, 3, 1).
constexpr std::string_view frame = R"({0}
{1}.file 1 "faulty.cu"
.extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c, .param .b64 d,
                           .param .b64 e);
.global .b8 condition[] = {{120, 62, 48, 0}};
.func (.reg .b32 %d) endless(.reg .b32 %a) {{
  .local .align 4 .b8 frame[64];
  {1}.loc 1 42 3
  st.volatile.local.b32 [frame], %a;
  call (%d), endless, (%a);
  ld.volatile.local.b32 %a, [frame];
  xor.b32 %d, %d, %a;
  ret;
}}
.visible .entry victim(.param .u32 armed, .param .u64 out, .param .u64 forbidden) {{
  .reg .pred %block, %bad;
  .reg .b32 %r;
  .reg .b64 %out, %wild;
  .shared .align 4 .b8 cells[64];
  {1}.loc 1 7 1
  ld.param.u32 %r, [armed]; setp.ne.u32 %block, %r, 0;
  mov.u32 %r, %ctaid.x; setp.eq.and.u32 %block, %r, 1, %block;
  mov.u32 %r, %ctaid.y; setp.eq.and.u32 %block, %r, 2, %block;
  mov.u32 %r, %ctaid.z; setp.eq.and.u32 %block, %r, 1, %block;
  mov.u32 %r, %tid.x; setp.eq.and.u32 %bad, %r, 5, %block;
  mov.u32 %r, %tid.y; setp.eq.and.u32 %bad, %r, 3, %bad;
  mov.u32 %r, %tid.z; setp.eq.and.u32 %bad, %r, 1, %bad;
  ld.param.u64 %out, [out];
  ld.param.u64 %wild, [forbidden];
  {1}.loc 1 42 3
  {2}
  {1}.loc 1 50 1
  st.global.u32 [%out+4], %r;
  red.global.add.u32 [%out], 1;
}}
)";

struct Fault {
  const char* name;
  const char* code;
  const char* place = "faulty.cu:42";
  /// A deadlock may name any of the threads that wait.
  const char* thread = "thread (5, 3, 1)";
};

constexpr Fault faults[] = {
    {"trap", "@%bad trap;"},
    {"trap_after_barrier", "bar.sync 0; @%bad trap; bar.sync 0;"},
    {"assertion",
     "cvta.global.u64 %wild, condition; { .param .b64 text; .param .b32 line; .param .b64 size; "
     "st.param.b64 [text], %wild; st.param.b32 [line], 9; st.param.b64 [size], 1; "
     "@%bad call __assertfail, (text, text, line, text, size); }",
     "x>0:9"},
    {"null_load", "selp.b64 %wild, 0, %out, %bad; ld.global.u32 %r, [%wild+8];"},
    {"constant_null_store", "mov.u64 %wild, 0; @%bad st.u32 [%wild], 1;"},
    {"wild_load", "selp.b64 %wild, %wild, %out, %bad; ld.u32 %r, [%wild+8];"},
    {"wild_store", "@%bad st.global.u32 [%wild], 1;"},
    {"wild_store_after_barrier", "bar.sync 0; @%bad st.global.u32 [%wild], 1; bar.sync 0;"},
    {"wild_atomic", "@%bad atom.global.add.u32 %r, [%wild], 1;"},
    {"impossible_address", "selp.b64 %wild, 0x5ead000000000000, %out, %bad; st.u32 [%wild+8], 1;"},
    {"shared_overrun",
     "mov.u32 %r, cells; @%bad add.u32 %r, %r, 200000; st.shared.u32 [%r], 1; bar.sync 0; "
     "ld.shared.u32 %r, [cells];"},
    {"shared_underrun", "mov.u32 %r, cells; @%bad sub.u32 %r, %r, 200000; ld.shared.u32 %r, [%r];"},
    {"endless_recursion", "@%bad call (%r), endless, (%r);"},
    {"call_to_data",
     "shape: .callprototype (.reg .b32 _) _ (.reg .b32 _); @%bad call (%r), %out, (%r), shape;"},
    {"call_with_another_prototype",
     "mov.u64 %wild, endless; shape: .callprototype _ (.param .b8 _[64]); "
     "{ .param .b8 large[64]; @%bad call %wild, (large), shape; }"},
    {"barrier_16", "mov.u32 %r, 16; @%bad barrier.sync %r;"},
    {"different_barriers", "selp.b32 %r, 1, 0, %bad; barrier.sync %r;", "faulty.cu:42", "thread ("},
    {"too_few_for_a_barrier", "@%block bar.sync 1, 96;", "faulty.cu:42", "thread ("},
    {"shuffle_against_barrier", "@%bad shfl.sync.idx.b32 %r, %r, 0, 31, -1; barrier.sync 0;",
     "faulty.cu:42", "thread ("}};

class Faults : public ::testing::TestWithParam<std::tuple<Fault, bool>>, protected Launcher {
 protected:
  ~Faults() override { munmap(forbidden, 1); }

  [[nodiscard]] Kernel victim(bool with_lines) const {
    const auto& [fault, vectorise] = GetParam();
    const std::string text = fmt::format(frame, ptx_header, with_lines ? "" : "//", fault.code);
    return device.load(text, {.vectorise = vectorise}).kernel("victim");
  }

  /// Returns the count of threads that reached the end.
  std::span<int> queue(const Kernel& kernel, bool armed) {
    const auto out = zeros(3);
    stream.launch(kernel, {{3, 4, 2}, {8, 4, 2}}, std::uint32_t{armed}, out.data(), forbidden);
    return out;
  }

  std::string message_of(const Kernel& kernel) {
    queue(kernel, true);
    try {
      stream.wait();
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::kernel_fault);
      return error.what();
    }
    return "no fault";
  }

  void* forbidden = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
};

INSTANTIATE_TEST_SUITE_P(, Faults,
                         ::testing::Combine(::testing::ValuesIn(faults), ::testing::Bool()),
                         [](const auto& test) {
                           return std::get<Fault>(test.param).name +
                                  std::string(std::get<bool>(test.param) ? "" : "_resumable");
                         });

TEST_P(Faults, AreLocatedAndLeaveTheDeviceUsable) {
  const auto& fault = std::get<Fault>(GetParam());
  const auto located =
      ::testing::AllOf(HasSubstr("victim"), HasSubstr("block (1, 2, 1)"), HasSubstr(fault.thread));
  const Kernel kernel = victim(true);
  // Twice, since recovering from a signal can leave it blocked.
  for (int round = 0; round < 2; ++round) {
    EXPECT_THAT(message_of(kernel), ::testing::AllOf(located, HasSubstr(fault.place)));
    const auto out = queue(kernel, false);
    stream.wait();
    EXPECT_EQ(out[0], 24 * 64);
  }
  if (std::string_view(fault.name) == "wild_store") {
    EXPECT_THAT(message_of(victim(false)), located);
  }
}

volatile std::sig_atomic_t own_faults = 0;

void install_own_handler() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO;
  action.sa_sigaction = [](int, siginfo_t* info, void*) {
    own_faults = own_faults + 1;
    mprotect(info->si_addr, 1, PROT_READ | PROT_WRITE);
  };
  sigaction(SIGSEGV, &action, nullptr);
}

/// A kernel touches a forbidden page, and maybe then the host. Returns whether the kernel faulted.
bool touch_forbidden_page(bool host_too) {
  void* page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const Launcher launcher;
  const std::string text = fmt::format(
      "{}.entry poke(.param .u64 at) {{ .reg .b64 %p; ld.param.u64 %p, [at]; st.u8 [%p], 1; }}",
      ptx_header);
  const bool faulted =
      refuses([&] { launcher.run(launcher.device.load(text).kernel("poke"), {}, page); },
              ErrorCode::kernel_fault, "poke");
  if (host_too) *static_cast<volatile char*>(page) = 1;
  return faulted;
}

[[noreturn]] void share_faults(bool launch_first) {
  bool right = !launch_first || touch_forbidden_page(false);
  install_own_handler();
  for (int round = 1; round <= 2; ++round) {
    right = right && touch_forbidden_page(true) && own_faults == round;
  }
  std::_Exit(right ? 0 : 1);
}

TEST(Signals, AFaultIsCaughtOnAThreadThatBlocksThemAndTheyStayBlocked) {
  std::thread([] {
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    EXPECT_TRUE(touch_forbidden_page(false));
    pthread_sigmask(SIG_BLOCK, nullptr, &signals);
    EXPECT_EQ(sigismember(&signals, SIGSEGV), 1);
  }).join();
}

// Each in a new process, in which no kernel has run yet.
TEST(Signals, AProgramKeepsItsOwnFaults) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(share_faults(false), ::testing::ExitedWithCode(0), "");
  EXPECT_EXIT(share_faults(true), ::testing::ExitedWithCode(0), "");
#ifdef SANITIZED
  EXPECT_DEATH(touch_forbidden_page(true), "SEGV");
#else
  EXPECT_EXIT(touch_forbidden_page(true), ::testing::KilledBySignal(SIGSEGV), "");
#endif
}

}  // namespace
}  // namespace pitchwise::testing
