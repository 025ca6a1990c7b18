#include "ptx/run/faults.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <csignal>
#include <cstdio>

namespace pitchwise::ptx {
namespace {

// A key and not thread_local, whose first use on a thread may allocate, even in a handler.
pthread_key_t shelter_key() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, nullptr);
    return made;
  }();
  return key;
}

// Every handler that ours has displaced, the latest first. One that was installed over ours passes
// signals back to us, which must then go on to the one before it.
struct Displaced {
  struct sigaction action;
  const Displaced* earlier;
};
constinit std::atomic<const Displaced*> displaced_segv;
constinit std::atomic<const Displaced*> displaced_bus;

std::atomic<const Displaced*>& displaced(int signal) {
  return signal == SIGSEGV ? displaced_segv : displaced_bus;
}

void pass_on(int signal, siginfo_t* info, void* context) {
  // Faults leave this member 0, so it can count how often this signal has been here.
  const Displaced* next = displaced(signal);
  for (int turn = info->si_errno++; turn > 0 && next != nullptr; --turn) next = next->earlier;
  const bool was_sent = info->si_code <= 0;
  if (next != nullptr && next->action.sa_handler == SIG_IGN && was_sent) return;
  if (next == nullptr || next->action.sa_handler == SIG_DFL || next->action.sa_handler == SIG_IGN) {
    std::signal(signal, SIG_DFL);  // a fault comes again on return
    if (was_sent) std::raise(signal);
    return;
  }
  if ((static_cast<unsigned>(next->action.sa_flags) & SA_RESETHAND) != 0)
    std::signal(signal, SIG_DFL);
  if ((next->action.sa_flags & SA_SIGINFO) != 0)
    return next->action.sa_sigaction(signal, info, context);
  next->action.sa_handler(signal);
}

void on_signal(int signal, siginfo_t* info, void* context) {
  auto* shelter = static_cast<Shelter*>(pthread_getspecific(shelter_key()));
  if (shelter == nullptr || info->si_code <= 0) return pass_on(signal, info, context);
  shelter->fault.cause = Cause::illegal_address;
  if (info->si_code != SI_KERNEL)
    shelter->fault.address = reinterpret_cast<std::uintptr_t>(info->si_addr);
  siglongjmp(shelter->escape, 1);
}

void install(int signal) {
  struct sigaction ours{};
  ours.sa_sigaction = on_signal;
  // A handler that we pass a signal to may raise it again.
  ours.sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK;
  struct sigaction theirs{};
  sigaction(signal, &ours, &theirs);
  if (theirs.sa_sigaction != on_signal)
    displaced(signal) = new Displaced{theirs, displaced(signal)};
}

}  // namespace

Shelter& Shelter::current() { return *static_cast<Shelter*>(pthread_getspecific(shelter_key())); }

void Shelter::stop(Cause cause, std::uint32_t site, std::uint32_t thread) {
  fault.cause = cause;
  fault.site = site;
  fault.thread = thread;
  siglongjmp(escape, 1);
}

// At every launch, since a program may install its own handler at any time.
void catch_memory_faults() {
  shelter_key();
  struct sigaction current{};
  sigaction(SIGSEGV, nullptr, &current);
  if (current.sa_sigaction == on_signal) return;
  install(SIGBUS);
  install(SIGSEGV);
}

std::uintptr_t host_stack_limit() {
  // For a frame of compiled code, and for printf.
  constexpr std::size_t margin = std::size_t{32} << 10;
  // Kept, since for the main thread this reads /proc.
  static thread_local void* bottom = nullptr;
  static thread_local std::size_t size = 0;
  if (pthread_attr_t attributes;
      size == 0 && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
  }
  const auto low = reinterpret_cast<std::uintptr_t>(bottom);
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  // The size of a coroutine's stack cannot be known.
  return here - low < size ? low + std::min(margin, (here - low) / 2) : 0;
}

bool run_sheltered(Shelter& shelter, base::FunctionRef<> body) {
  // This may be a thread of the program's, which flushes subnormal numbers or blocks all signals.
  class Entered {
   public:
    explicit Entered(Shelter& entered) : shelter_(entered) {
      std::fegetenv(&programs_);
      std::fesetenv(FE_DFL_ENV);
      pthread_setspecific(shelter_key(), &entered);
      sigset_t faults;
      sigemptyset(&faults);
      sigaddset(&faults, SIGSEGV);
      sigaddset(&faults, SIGBUS);
      pthread_sigmask(SIG_UNBLOCK, &faults, &mask_);
    }
    ~Entered() {
      // Also undoes what a handler that we have jumped out of had blocked.
      pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
      pthread_setspecific(shelter_key(), nullptr);
      std::fesetenv(&programs_);
      if (shelter_.has_printed) std::fflush(stdout);
    }
    Entered(const Entered&) = delete;
    Entered& operator=(const Entered&) = delete;

   private:
    Shelter& shelter_;
    std::fenv_t programs_{};
    sigset_t mask_{};
  } const entered(shelter);
  if (sigsetjmp(shelter.escape, 0) != 0) return false;
  body();
  return true;
}

}  // namespace pitchwise::ptx
