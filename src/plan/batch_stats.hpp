#pragma once

#include "plan/region.hpp"

namespace pitchwise::plan {

/// Totals over the entries of a batch, gathered while they are listed. Joining entries may lower
/// the true counts, but the totals remain valid as bounds.
struct BatchStats {
  Bounds sources;
  Bounds destinations;
  /// Capped, so that the sums over 2^28 entries cannot wrap.
  std::size_t rows = 0;
  std::size_t bytes = 0;
  /// All addresses, widths and strides of the destinations, ORed together.
  std::size_t alignment_bits = 0;
  /// Whether each destination lies wholly above those before it.
  bool ascending = true;
  bool any_strided = false;

  /// `region` is folded and not empty.
  [[gnu::always_inline]] void add(const RegionRef& region) {
    const Bounds written = region.bounds(Side::destination);
    ascending &= written.low >= destinations.high;
    destinations.include(written);
    sources.include(region.bounds(Side::source));
    rows = std::min(rows + region.rows(), 2 * base::max_bytes);
    bytes = std::min(bytes + region.bytes(), 2 * base::max_bytes);
    alignment_bits |= region.dst | region.width;
    for (const Axis& axis : region.axes) alignment_bits |= static_cast<std::size_t>(axis.dst);
    any_strided |= !region.axes.empty();
  }

  /// Of entries that come after these.
  void add(const BatchStats& later) {
    ascending &= later.ascending && later.destinations.low >= destinations.high;
    destinations.include(later.destinations);
    sources.include(later.sources);
    rows = std::min(rows + later.rows, 2 * base::max_bytes);
    bytes = std::min(bytes + later.bytes, 2 * base::max_bytes);
    alignment_bits |= later.alignment_bits;
    any_strided |= later.any_strided;
  }

  [[nodiscard]] Bounds bounds(Side side) const {
    return side == Side::source ? sources : destinations;
  }
};

}  // namespace pitchwise::plan
