// Gathering and scattering blocks by their numbers.
#pragma once

#include "plan/region.hpp"

namespace pitchwise::cpu {

/// On one side of a copy.
struct BlockPlaces {
  std::ptrdiff_t pitch;
  /// Null if the blocks come in turn.
  const std::int64_t* index;
  /// How many there are to choose from.
  std::size_t extent;
};

/// At least one side has an index. Indices are in range, and the destination's do not repeat.
struct BlockCopy {
  /// From block 0 to block 0; folded and not empty.
  plan::Region block;
  BlockPlaces from;
  BlockPlaces to;
  std::size_t count;
};

/// No block may be both read and written.
void copy_blocks(const BlockCopy& blocks);
/// Through a temporary. Throws Error, having written nothing, if there is no memory for one.
void copy_blocks_staged(const BlockCopy& blocks);

}  // namespace pitchwise::cpu
