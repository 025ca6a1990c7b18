// The ways to run one region. engine.hpp has the entry that chooses among them.
#pragma once

#include <memory>

#include "cpu/engine.hpp"
#include "cpu/schedule.hpp"

namespace pitchwise::cpu {

enum class Route : std::uint8_t {
  nothing,       ///< empty, or copied onto itself
  memmove,       ///< contiguous, and either cached or overlapping
  small,         ///< straight to the row kernel, since choosing one would take longer
  memmove_rows,  ///< overlapping ends of one layout: row by row, in the safe order
  staged,        ///< any other overlap: through a temporary
  direct,
};

Route route_for(plan::RegionRef region, const Tuning& tuning);

/// Whether a region of a batch goes to the span kernel with its neighbours, and gets no passes.
inline bool joins_span_list(const plan::RegionRef& region, const Tuning& tuning) {
  return region.axes.empty() && region.width <= 8 * tuning.segment_bytes;
}

/// Copies a region whose ends do not overlap.
void copy_direct(plan::RegionRef region, const Config& config);

/// Uninitialised memory for overlapping copies. Throws Error if there is none.
std::unique_ptr<std::byte[]> allocate_temporary(std::size_t bytes);

}  // namespace pitchwise::cpu
