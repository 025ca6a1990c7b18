// Making one region of several entries. Regions here are folded, and so are the results.
// A joined region never writes a byte twice: entries that would stay apart, to be found later.
#pragma once

#include "plan/region_list.hpp"
#include "plan/survey.hpp"

namespace pitchwise::plan {

/// Joins a strided region to the last of `list` if it continues its rows or its outermost axis.
bool join_strided(RegionList& list, RegionRef region);

/// Appends a region that is not empty, or joins it to the last one if it continues that on both
/// sides.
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
/// faces of a grid or two fields of a record. Walked together, they fetch each page once.
void join_interleaved(RegionList& list);

/// Puts many small boxes of narrow rows in the order of the array they are cut from, so that
/// neighbours find each other's lines and pages cached. False if they are not such boxes.
bool order_tiles(RegionList& list, const Survey& survey);

}  // namespace pitchwise::plan
