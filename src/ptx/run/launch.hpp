// Spreading a grid's blocks over the host's threads.
#pragma once

#include "ptx/compile/kernel.hpp"
#include "ptx/program.hpp"
#include "ptx/run/faults.hpp"

namespace pitchwise::ptx {

struct Launch {
  base::LaunchShape shape;
  /// Readable for at least a byte.
  const std::byte* parameters;
  base::KernelHeap* heap;
};

struct BlockFault {
  Fault fault;
  base::Extent3 block;
};

/// Starts the blocks in index order, and returns when all have ended or one has faulted.
std::optional<BlockFault> run_grid(const CompiledKernel& kernel, const Launch& launch,
                                   const Host& host);

/// Runs one block of a probing kernel for up to a second.
std::optional<Fault> probe(const CompiledKernel& kernel, const Launch& launch,
                           const base::Extent3& index);

/// Throws the Failure for a fault whose sites are this kernel's.
[[noreturn]] void report(const CompiledKernel& kernel, const Launch& launch,
                         const BlockFault& found);

}  // namespace pitchwise::ptx
