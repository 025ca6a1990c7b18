// What the recorders of one watched launch share.
#pragma once

#include "ptx/compile/kernel.hpp"
#include "ptx/race/shadow.hpp"
#include "ptx/watch/written_bytes.hpp"

namespace pitchwise::ptx {

struct WatchedLaunch {
  using Extent = std::pair<std::uintptr_t, std::uintptr_t>;

  const CompiledKernel& kernel;
  const std::byte* parameters;
  base::Watch& watch;
  /// Without what belongs to one block.
  const BlockInfo& info;
  /// The allocations that the kernel's stores can reach, if its pointers tell. Reads of all others
  /// cannot race within the launch, and need no shadow.
  std::optional<std::vector<Extent>> writable;

  WrittenBytes written = {};
  GlobalShadow shadow = {};
  /// A store has gone to another allocation after all.
  std::atomic<bool> has_strayed = false;
};

}  // namespace pitchwise::ptx
