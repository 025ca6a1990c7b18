#include "ptx/run/faults.hpp"

#include <pthread.h>

#include <algorithm>
#include <cfenv>
#include <csignal>
#include <cstdio>

#include "base/pages.hpp"
#include "base/signal_chain.hpp"

namespace pitchwise::ptx {
namespace {

// A pthread key and not thread_local, whose first use on a thread may allocate, which a signal
// handler must not.
pthread_key_t fault_scope_key() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, nullptr);
    return made;
  }();
  return key;
}

bool leave_kernel(siginfo_t& info, ucontext_t& /*context*/) {
  auto* scope = static_cast<FaultScope*>(pthread_getspecific(fault_scope_key()));
  if (scope == nullptr || info.si_code <= 0) return false;
  scope->fault.cause = Cause::illegal_address;
  if (info.si_code != SI_KERNEL)
    scope->fault.address = reinterpret_cast<std::uintptr_t>(info.si_addr);
  siglongjmp(scope->escape, 1);
}

}  // namespace

FaultScope& FaultScope::current() {
  return *static_cast<FaultScope*>(pthread_getspecific(fault_scope_key()));
}

void FaultScope::stop(Cause cause, std::uint32_t site, std::uint32_t thread) {
  fault.cause = cause;
  fault.site = site;
  fault.thread = thread;
  siglongjmp(escape, 1);
}

// At every launch, since a program may install its own handler at any time.
void catch_memory_faults() {
  fault_scope_key();
  base::filter_signal(SIGBUS, leave_kernel);
  base::filter_signal(SIGSEGV, leave_kernel);
}

std::uintptr_t host_stack_limit() {
  // For a frame of compiled code, and for printf.
  constexpr std::size_t margin = std::size_t{32} << 10;
  const std::optional<std::size_t> room = base::stack_room();
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return room ? here - *room + std::min(margin, *room / 2) : 0;
}

bool run_catching_faults(FaultScope& scope, base::FunctionRef<> body) {
  // This may be one of the program's threads, which may flush subnormal numbers or block all
  // signals.
  class Entered {
   public:
    explicit Entered(FaultScope& entered) : scope_(entered) {
      std::fegetenv(&programs_);
      std::fesetenv(FE_DFL_ENV);
      pthread_setspecific(fault_scope_key(), &entered);
      sigset_t faults;
      sigemptyset(&faults);
      sigaddset(&faults, SIGSEGV);
      sigaddset(&faults, SIGBUS);
      pthread_sigmask(SIG_UNBLOCK, &faults, &mask_);
    }
    ~Entered() {
      // Also undoes what a handler that we have jumped out of had blocked.
      pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
      pthread_setspecific(fault_scope_key(), nullptr);
      std::fesetenv(&programs_);
      if (scope_.has_printed) std::fflush(stdout);
    }
    Entered(const Entered&) = delete;
    Entered& operator=(const Entered&) = delete;

   private:
    FaultScope& scope_;
    std::fenv_t programs_{};
    sigset_t mask_{};
  } const entered(scope);
  if (sigsetjmp(scope.escape, 0) != 0) return false;
  body();
  return true;
}

}  // namespace pitchwise::ptx
