// Leaving compiled code when it faults, without ending the process.
#pragma once

#include <csetjmp>
#include <optional>
#include <string>

#include "base/function_ref.hpp"
#include "ptx/contract.hpp"

namespace pitchwise::ptx {

class Workspace;

struct Fault {
  Cause cause = Cause::illegal_address;
  /// These two are unknown for a memory access until the block has filled them in.
  std::optional<std::uint32_t> site = {};
  std::optional<std::uint32_t> thread = {};
  /// Not given for an address that no process could have.
  std::optional<std::uintptr_t> address = {};
  /// In a deadlock, the site and the number of a thread that waits elsewhere.
  std::optional<std::pair<std::uint32_t, std::uint32_t>> other = {};
  /// What an assertion says.
  std::string detail = {};
};

/// What the services know of the host thread that calls them.
struct Shelter {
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

  /// That of the calling thread, during run_sheltered().
  static Shelter& current();
  [[noreturn]] void stop(Cause cause, std::uint32_t site, std::uint32_t thread);
};

/// Puts our handler in front of whichever the program has for SIGSEGV and SIGBUS. Signals from
/// elsewhere are passed on.
void catch_memory_faults();

/// For BlockInfo, on the calling thread.
std::uintptr_t host_stack_limit();

/// Runs `body` with the default floating-point rules. False if it was cut short by the shelter's
/// fault; objects on its stack are then not destroyed.
bool run_sheltered(Shelter& shelter, base::FunctionRef<> body);

}  // namespace pitchwise::ptx
