// Leaving compiled code when it faults, without ending the process.
#pragma once

#include <csetjmp>
#include <optional>
#include <string>

#include "base/function_ref.hpp"
#include "ptx/kernel_abi.hpp"

namespace pitchwise::ptx {

class Workspace;

struct Fault {
  Cause cause = Cause::illegal_address;
  /// For a memory fault, these two are unknown until Block::locate() fills them in.
  std::optional<std::uint32_t> site = {};
  std::optional<std::uint32_t> thread = {};
  /// Not given for an address that no process could have.
  std::optional<std::uintptr_t> address = {};
  /// In a deadlock, the site and the number of a thread that waits elsewhere.
  std::optional<std::pair<std::uint32_t, std::uint32_t>> other = {};
  /// What an assertion says.
  std::string detail = {};
};

/// One host thread's state while it runs compiled code: where to jump on a fault, and what the
/// services need.
struct FaultScope {
  /// Takes the writes of a probing run.
  alignas(32) std::array<std::byte, 32> scratch;
  sigjmp_buf escape;
  Fault fault;
  /// In a probing run, the only memory that it may write.
  const Workspace* probed = nullptr;
  /// The services' buffers. A fault skips the destructors of whatever is on the stack.
  std::string text;
  std::string piece;
  bool has_printed = false;

  /// The calling thread's scope, during run_catching_faults().
  static FaultScope& current();
  [[noreturn]] void stop(Cause cause, std::uint32_t site, std::uint32_t thread);
};

/// Puts our handler in front of whichever the program has for SIGSEGV and SIGBUS. Signals from
/// elsewhere are passed on.
void catch_memory_faults();

/// For BlockInfo, on the calling thread.
std::uintptr_t host_stack_limit();

/// Runs `body` with the default floating-point rules. False if it was cut short by a fault, which
/// `scope` then holds; objects on its stack are then not destroyed.
bool run_catching_faults(FaultScope& scope, base::FunctionRef<> body);

}  // namespace pitchwise::ptx
