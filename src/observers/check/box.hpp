// The set of bytes that the source or the destination of a copy covers.
#pragma once

#include <optional>

#include "base/function_ref.hpp"
#include "plan/region.hpp"

namespace pitchwise::check {

using plan::Address;
using plan::Bounds;

/// `slices` of `rows` of `width` bytes. An axis of extent 1 has a pitch of 0, `slices` exceeds 1
/// only if `rows` does, and `pitch` is the smaller pitch.
struct Box {
  Address start = 0;
  std::size_t width = 0;
  std::size_t pitch = 0;
  std::size_t rows = 1;
  std::size_t slice_pitch = 0;
  std::size_t slices = 1;

  friend bool operator==(const Box&, const Box&) = default;

  static Box of(Bounds bounds) { return {bounds.low, bounds.high - bounds.low}; }
  [[nodiscard]] Address end() const {
    return start + ((slices - 1) * slice_pitch) + ((rows - 1) * pitch) + width;
  }
  [[nodiscard]] Bounds bounds() const { return {start, end()}; }
  [[nodiscard]] bool contiguous() const { return rows == 1; }
  [[nodiscard]] std::size_t bytes() const { return width * rows * slices; }
  /// Where a row starts, counting through all slices.
  [[nodiscard]] Address row(std::size_t index) const {
    return start + (index / rows * slice_pitch) + (index % rows * pitch);
  }
  [[nodiscard]] std::size_t hash() const;

  /// Splits a box of more than one byte in two. A single row is split at the address `cut`.
  [[nodiscard]] std::array<Box, 2> halves(Address cut) const;
};

/// Whether they share a byte. Exact.
bool overlaps(const Box& a, const Box& b);

/// Visits the source or destination of a region: as one box, or as several if more than two axes
/// remain after folding.
void for_each_box(const plan::RegionRef& region, plan::Side side,
                  base::FunctionRef<const Box&> visit);

}  // namespace pitchwise::check
