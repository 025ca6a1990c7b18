// Kernels that use memory at random, and every access that they make.
#pragma once

#include "base/watch.hpp"

namespace pitchwise::testing {

/// The kernel `test` has one parameter, which points to so many bytes, aligned to 64.
inline constexpr std::size_t arena_bytes = 1 << 16;

struct RandomAccesses {
  struct Access {
    base::Extent3 block;
    base::Extent3 thread;
    std::size_t offset;
  };
  struct Instruction {
    base::AccessSite site;
    std::size_t bytes;
    bool reads;
    bool writes;
    std::vector<Access> accesses;
  };

  std::string text;
  base::LaunchShape shape;
  /// In the order in which a thread first comes to them.
  std::vector<Instruction> instructions;
};

RandomAccesses random_accesses(std::uint64_t seed);

}  // namespace pitchwise::testing
