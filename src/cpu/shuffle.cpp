#include "cpu/shuffle.hpp"

#include <numeric>

namespace pitchwise::cpu {
namespace {

constexpr std::size_t word_bytes = 4;
constexpr std::size_t lane_words = lane_bytes / word_bytes;

// For each byte of some cells, how far above the first cell's lowest byte it lies in the source,
// modulo 256.
using Picks = std::array<std::uint8_t, lane_bytes>;

Picks picks_of(plan::RegionRef cell, std::ptrdiff_t lowest, std::ptrdiff_t pitch) {
  Picks picks{};
  std::size_t size = cell.width;
  std::iota(picks.begin(), picks.begin() + size, static_cast<std::uint8_t>(-lowest));
  const auto repeat = [&](std::size_t end, std::ptrdiff_t stride) {
    for (std::size_t at = size; at < end; ++at)
      picks[at] = static_cast<std::uint8_t>(picks[at - size] + stride);
    size = end;
  };
  for (const plan::Axis& axis : cell.axes) repeat(size * axis.extent, axis.src);
  repeat(lane_bytes, pitch);
  return picks;
}

// With `group` cells in each lane. False if the words that a lane needs are more than it holds.
bool fill_tables(Shuffle& plan, const Picks& picks, std::ptrdiff_t pitch, std::size_t group) {
  const std::size_t lanes = plan.vector_bytes / lane_bytes;
  const std::size_t distance = base::magnitude(pitch);
  const std::size_t group_span = ((group - 1) * distance) + plan.source_bytes;
  const std::size_t group_words = group * plan.cell_bytes / word_bytes;
  if ((((lanes * group) - 1) * distance) + plan.source_bytes > plan.vector_bytes) return false;
  plan.cells_per_step = lanes * group;
  plan.crosses_lanes = lanes > 1 && group_words != lane_words;
  // With a negative pitch, the first cell lies at the end of the vector that is loaded.
  const std::size_t first_cell = pitch < 0 ? plan.vector_bytes - plan.source_bytes : 0;
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    const auto place = [&](std::size_t cell) {
      return plan::stepped(first_cell, (lane * group) + cell, pitch);
    };
    const std::size_t low = place(pitch < 0 ? group - 1 : 0);
    const bool is_in_place =
        low >= lane * lane_bytes && low + group_span <= (lane + 1) * lane_bytes;
    const std::size_t word =
        is_in_place ? lane * lane_words : std::min(low / word_bytes, (lanes - 1) * lane_words);
    if (low + group_span > (word + lane_words) * word_bytes) return false;
    plan.crosses_lanes |= !is_in_place;
    for (std::size_t i = 0; i < lane_words; ++i)
      plan.words_in[(lane * lane_words) + i] = static_cast<std::int32_t>(word + i);
    for (std::size_t i = 0; i < group_words; ++i)
      plan.words_out[(lane * group_words) + i] = static_cast<std::int32_t>((lane * lane_words) + i);
    const auto start = static_cast<std::uint8_t>(place(0) - (word * word_bytes));
    std::array<std::uint8_t, lane_bytes> bytes;
    for (std::size_t i = 0; i < lane_bytes; ++i) bytes[i] = (start + picks[i]) % lane_bytes;
    std::ranges::copy(bytes, &plan.bytes[lane * lane_bytes]);
  }
  return true;
}

}  // namespace

std::optional<Shuffle> plan_shuffle(plan::RegionRef cell, plan::Axis row,
                                    std::size_t vector_bytes) {
  const std::ptrdiff_t src_pitch = row.src;
  const plan::Bounds source = cell.bounds(plan::Side::source);
  Shuffle plan{};
  plan.cell_bytes = cell.bytes();
  plan.source_bytes = source.high - source.low;
  plan.source_offset = static_cast<std::ptrdiff_t>(source.low - cell.src);
  if (vector_bytes == 0 ||
      std::max({plan.cell_bytes, plan.source_bytes, base::magnitude(src_pitch)}) > lane_bytes)
    return std::nullopt;
  const Picks picks = picks_of(cell, plan.source_offset, src_pitch);
  for (const std::size_t bytes : {vector_bytes, lane_bytes}) {
    if (bytes > lane_bytes &&
        row.extent * std::max(plan.cell_bytes, base::magnitude(src_pitch)) < bytes)
      continue;
    plan.vector_bytes = bytes;
    for (std::size_t group = lane_bytes / plan.cell_bytes; group > 0; --group) {
      const bool packs = bytes == lane_bytes || group * plan.cell_bytes % word_bytes == 0;
      if (!packs || !fill_tables(plan, picks, src_pitch, group)) continue;
      plan.cells_reached =
          std::max(base::ceil_div(plan.store_bytes(), plan.cell_bytes),
                   1 + base::ceil_div(bytes - plan.source_bytes, base::magnitude(src_pitch)));
      return plan;
    }
  }
  return std::nullopt;
}

}  // namespace pitchwise::cpu
