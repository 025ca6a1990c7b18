// The bytes that one end of a copy covers, in no particular order.
#pragma once

#include <optional>

#include "base/function_ref.hpp"
#include "plan/region.hpp"

namespace pitchwise::check {

using plan::Address;
using plan::Bounds;

/// `slices` of `rows` of `width` bytes. An axis of one step has a pitch of 0, `slices` is used only
/// if `rows` is, and pitches ascend.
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

  /// Two boxes that make up this one, which has more than one byte. A single row is cut at `cut`.
  [[nodiscard]] std::array<Box, 2> halves(Address cut) const;
};

/// Whether they share a byte. Exact.
bool overlaps(const Box& a, const Box& b);

/// One end of a region. With more than two axes that do not fold, that takes several boxes.
void for_each_box(const plan::RegionRef& region, plan::Side side,
                  base::FunctionRef<const Box&> visit);

}  // namespace pitchwise::check
