// Making one region of several entries. Regions here are folded, and so are the results. Entries
// that write the same byte are never joined, so that the hazard search still finds them.
#pragma once

#include "plan/batch_stats.hpp"
#include "plan/region_list.hpp"

namespace pitchwise::plan {

/// Joins a strided `region` to the last region of `list` if it continues that one's rows or
/// outermost axis. False if it does not.
bool join_strided(RegionList& list, RegionRef region);

/// Appends a region that is not empty, or joins it to the last region if its source and destination
/// both continue that one's.
[[gnu::always_inline]] inline void append_joined(RegionList& list, const RegionRef& region) {
  if (!list.empty()) {
    const RegionList::Head& last = list.heads().back();
    if (region.axes.empty() && last.runs_into(region.src, region.dst)) {
      return list.widen_back(region.width);
    }
    if (last.rank > 0 && join_strided(list, region)) return;
  }
  list.push_back(region);
}

/// Joins pairs of large, like regions whose narrow rows alternate in memory, such as the opposite
/// faces of a grid or two fields of a record. Copied together, they fetch each page once.
void join_interleaved(RegionList& list);

/// Sorts many small tiles of narrow rows into the order of the array that they come from, so that
/// neighbours find each other's cache lines and pages cached. False if the regions are no such
/// tiles.
bool order_tiles(RegionList& list, const BatchStats& stats);

}  // namespace pitchwise::plan
