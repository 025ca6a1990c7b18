// Sharing the signals of faults with the program, and with any library that handles them too.
#pragma once

#include <csignal>

namespace pitchwise::base {

/// Runs in a signal handler. Returns whether the signal was its own.
using SignalFilter = bool (*)(siginfo_t& info, ucontext_t& context);

/// Shows a signal (SIGSEGV, SIGBUS or SIGTRAP) to `filter` first; what no filter takes goes on to
/// the program's handler. A program may install one at any time, so call this again before each
/// use. A signal can have two filters.
void filter_signal(int signal, SignalFilter filter);

/// While this lives, a thread that meets a protected page waits, and then tries again. There may be
/// only one at a time.
class FaultsWait {
 public:
  FaultsWait();
  ~FaultsWait();
  FaultsWait(const FaultsWait&) = delete;
  FaultsWait& operator=(const FaultsWait&) = delete;
};

}  // namespace pitchwise::base
