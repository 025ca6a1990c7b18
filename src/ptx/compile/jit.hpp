// From IR as text to code in memory, through LLVM's optimiser and its ORC JIT, or from the cache.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "ptx/lower/ir.hpp"

namespace pitchwise::ptx {

/// One thread at a time uses LLVM, and none while the process forks.
class CompilerLock {
 public:
  CompilerLock();
  ~CompilerLock();
  CompilerLock(const CompilerLock&) = delete;
  CompilerLock& operator=(const CompilerLock&) = delete;
};

/// Construct it and call address_of() under the CompilerLock. Both throw Failure.
class MachineCode {
 public:
  explicit MachineCode(const IrModule& ir);

  [[nodiscard]] std::uintptr_t address_of(const std::string& function) const;

 private:
  std::shared_ptr<void> jit_;
};

}  // namespace pitchwise::ptx
