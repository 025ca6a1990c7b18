// Finding the entries of a batch that depend on each other, without comparing all pairs.
#pragma once

#include <optional>

#include "plan/batch_stats.hpp"
#include "plan/helpers.hpp"
#include "plan/overlap.hpp"
#include "plan/region_list.hpp"

namespace pitchwise::plan {

/// Two regions, first < second, that write the same byte (or could not be shown not to).
struct Collision {
  std::size_t first;
  std::size_t second;
  Overlap certainty;
};

struct Hazards {
  std::optional<Collision> collision;
  /// Whether some region may write a byte that it, or another, reads. Unset after a collision.
  bool writes_a_source = false;
};

/// Exact, as overlap() is. Takes O(n log n) for contiguous regions and for boxes cut from pitched
/// arrays, however they interleave. Regions must be folded and not empty.
Hazards find_hazards(const RegionList& regions, const BatchStats& stats,
                     const Helpers& helpers = {});

}  // namespace pitchwise::plan
