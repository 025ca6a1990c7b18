// A small pattern that repeats along a row, such as RGB to BGR, as one permutation of a vector.
#pragma once

#include <bit>

#include "cpu/kernels.hpp"

namespace pitchwise::cpu {

/// Each step loads a vector, moves words to the lanes that need them, permutes the bytes of each
/// lane, and packs the lanes' words. A load and a store may reach into the cells of later steps.
struct Shuffle {
  /// The full width, or one lane.
  std::size_t vector_bytes;
  std::size_t cells_per_step;
  /// How many cells a step's load and store reach into.
  std::size_t cells_reached;
  /// Whether any word changes its lane.
  bool crosses_lanes;
  /// A cell's bytes in the destination, and from its lowest to its highest in the source.
  std::size_t cell_bytes;
  std::size_t source_bytes;
  /// Where that lowest byte lies.
  std::ptrdiff_t source_offset;

  std::array<std::int32_t, line_bytes / 4> words_in;
  std::array<std::uint8_t, line_bytes> bytes;
  std::array<std::int32_t, line_bytes / 4> words_out;

  [[nodiscard]] std::size_t store_bytes() const {
    return std::bit_ceil(std::max(cells_per_step * cell_bytes, lane_bytes));
  }
};

/// The same for processors that are slow to move words between lanes. A period is as many cells as
/// fill whole vectors. Each lane of those merges the bytes that it picks from a few loads of its
/// own. A period touches nothing outside its cells' span.
struct Period {
  static constexpr std::size_t widest_vector = 2 * lane_bytes;
  static constexpr std::size_t most_loads = 6;
  static constexpr std::uint8_t picks_nothing = 0x80;

  /// A vector's lanes are loaded from these offsets from the period's lowest byte.
  struct Load {
    std::array<std::uint8_t, widest_vector> picks;
    std::array<std::ptrdiff_t, widest_vector / lane_bytes> offsets;
  };

  /// Where a load of the lane with this number starts, if `stays_in_place`.
  static constexpr std::ptrdiff_t offset_in_place(std::size_t lane, std::size_t load,
                                                  std::size_t size) {
    const auto start = static_cast<std::ptrdiff_t>(((lane + load) * lane_bytes) - (lane_bytes / 2));
    return std::clamp<std::ptrdiff_t>(start, 0, static_cast<std::ptrdiff_t>(size - lane_bytes));
  }

  std::size_t cell_bytes;
  std::size_t cells;
  /// 1 or 3.
  std::size_t vectors;
  std::size_t loads_per_vector;
  /// Whether it has three vectors, and no byte moves by more than half a lane, as in RGB to BGR.
  /// The offsets are then known beforehand, and most loads are of whole vectors.
  bool stays_in_place;
  /// Where its lowest byte lies, from its first cell.
  std::ptrdiff_t source_offset;
  std::array<Load, most_loads> loads;
};

/// Whether a cell, and the step to the next, lie within a lane on both sides. The next two need
/// that, and a row whose cells are packed in the destination and have a source pitch other than 0.
bool suits_shuffle(plan::RegionRef cell, plan::Axis row, std::size_t vector_bytes);

Shuffle plan_shuffle(plan::RegionRef cell, plan::Axis row, std::size_t vector_bytes);
/// False if a period would be longer than the row, or take too many registers.
bool plan_period(Period& plan, plan::RegionRef cell, plan::Axis row, std::size_t vector_bytes);

}  // namespace pitchwise::cpu
