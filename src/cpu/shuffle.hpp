// A small pattern that repeats along a row, such as RGB to BGR, as one permutation of a vector.
#pragma once

#include <bit>
#include <optional>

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

/// The cells of `row` are packed in the destination, and their pitch in the source is not 0.
/// Nothing unless a cell lies within a lane on both sides.
std::optional<Shuffle> plan_shuffle(plan::RegionRef cell, plan::Axis row, std::size_t vector_bytes);

}  // namespace pitchwise::cpu
