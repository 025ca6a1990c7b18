#include "base/signal_chain.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <thread>
#include <utility>

namespace pitchwise::base {
namespace {

// Every handler that ours has displaced, the latest first. One that was installed over ours passes
// signals back to us, which must then go on to the one before it.
struct PreviousHandler {
  struct sigaction action;
  const PreviousHandler* earlier;
};

struct Chain {
  std::array<std::atomic<SignalFilter>, 2> filters;
  std::atomic<const PreviousHandler*> previous;
};
constinit std::array<Chain, 3> chains{};

Chain& chain_of(int signal) {
  if (signal == SIGSEGV) return chains[0];
  return signal == SIGBUS ? chains[1] : chains[2];
}

void pass_on(int signal, siginfo_t* info, void* context) {
  // Linux leaves si_errno 0 for a fault, so it can count how often this signal has come back here.
  const PreviousHandler* next = chain_of(signal).previous;
  for (int turn = info->si_errno++; turn > 0 && next != nullptr; --turn) next = next->earlier;
  const bool was_sent = info->si_code <= 0;
  if (next != nullptr && next->action.sa_handler == SIG_IGN && was_sent) return;
  if (next == nullptr || next->action.sa_handler == SIG_DFL || next->action.sa_handler == SIG_IGN) {
    std::signal(signal, SIG_DFL);  // a fault comes again on return, but a trap does not
    if (was_sent || signal == SIGTRAP) std::raise(signal);
    return;
  }
  if ((static_cast<unsigned>(next->action.sa_flags) & SA_RESETHAND) != 0)
    std::signal(signal, SIG_DFL);
  if ((next->action.sa_flags & SA_SIGINFO) != 0)
    return next->action.sa_sigaction(signal, info, context);
  next->action.sa_handler(signal);
}

// Odd while a FaultsWait lives.
constinit std::atomic<std::uint64_t> wait_phase = 0;

// A handler may start after the wait is over, so each thread gets one more try after each wait.
bool should_try_again() {
  if (wait_phase == 0) return false;
  static constinit thread_local std::uint64_t tried_in = 0;
  std::uint64_t phase = wait_phase;
  for (; phase % 2 != 0; phase = wait_phase) std::this_thread::yield();
  return std::exchange(tried_in, phase) != phase;
}

void on_signal(int signal, siginfo_t* info, void* context) {
  if (signal == SIGSEGV && info->si_code == SEGV_ACCERR && should_try_again()) return;
  for (const SignalFilter filter : chain_of(signal).filters) {
    if (filter != nullptr && filter(*info, *static_cast<ucontext_t*>(context))) return;
  }
  pass_on(signal, info, context);
}

void handle_first(int signal) {
  Chain& chain = chain_of(signal);
  struct sigaction theirs{};
  sigaction(signal, nullptr, &theirs);
  if (theirs.sa_sigaction == on_signal) return;
  struct sigaction ours{};
  ours.sa_sigaction = on_signal;
  // A handler that we pass a signal to may raise it again. The alternate stack is there for when
  // the usual one has overflowed, which raises no trap, and it may be too small for a filter.
  ours.sa_flags = SA_SIGINFO | SA_NODEFER | (signal == SIGTRAP ? 0 : SA_ONSTACK);
  sigaction(signal, &ours, &theirs);
  if (theirs.sa_sigaction != on_signal)
    chain.previous = new PreviousHandler{theirs, chain.previous};
}

}  // namespace

void filter_signal(int signal, SignalFilter filter) {
  for (auto& slot : chain_of(signal).filters) {
    SignalFilter held = nullptr;
    if (slot.compare_exchange_strong(held, filter) || held == filter) break;
  }
  handle_first(signal);
}

FaultsWait::FaultsWait() {
  handle_first(SIGSEGV);
  ++wait_phase;
}

FaultsWait::~FaultsWait() { ++wait_phase; }

}  // namespace pitchwise::base
