// From what a caller hands over, in memory or in a file, to a checked program.
#pragma once

#include "abi/common/call.hpp"
#include "runtime/backend.hpp"

namespace pitchwise::abi {

/// CUjit_option or hipJitOption, with the values. Only the logs and the time have any effect.
struct JitOptions {
  unsigned count = 0;
  const int* options = nullptr;
  void** values = nullptr;
};

void check_jit_options(const JitOptions& jit);

/// Stops soon after `most` bytes. Lets go of the runtime's lock.
std::string text_of_file(const char* path, std::size_t most);

/// These let go of the runtime's lock. What they throw is also put in the caller's error log.
std::shared_ptr<const runtime::Program> program_at(const char* image, const JitOptions& jit);
std::shared_ptr<const runtime::Program> program_in(const char* path, const JitOptions& jit);

}  // namespace pitchwise::abi
