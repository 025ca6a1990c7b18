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

// For each byte of a lane, how far above its period's lowest byte it lies in the source.
using LaneSources = std::array<std::int16_t, lane_bytes>;

// Where two loads overlap, both pick the same bytes. That is harmless, since an "or" joins them.
Picks picks_from(std::ptrdiff_t start, const LaneSources& sources) {
  Picks picks;
  for (std::size_t i = 0; i < lane_bytes; ++i) {
    const auto place = static_cast<std::uint16_t>(sources[i] - start);
    picks[i] = place < lane_bytes ? static_cast<std::uint8_t>(place) : Period::picks_nothing;
  }
  return picks;
}

// No load passes `span`. False if there would be too many.
bool plan_loads(Period& plan, std::span<const LaneSources> lanes, std::size_t span) {
  std::array<std::size_t, Period::most_loads> lows{};
  plan.loads_per_vector = plan.stays_in_place ? 2 : 1;
  for (std::size_t lane = 0; lane < lanes.size() && !plan.stays_in_place; ++lane) {
    lows[lane] = static_cast<std::size_t>(std::ranges::min(lanes[lane]));
    const std::size_t reach = static_cast<std::size_t>(std::ranges::max(lanes[lane])) - lows[lane];
    plan.loads_per_vector = std::max(plan.loads_per_vector, (reach / lane_bytes) + 1);
  }
  if (plan.loads_per_vector > (plan.vectors == 1 ? 4 : 2)) return false;

  const bool has_two_lanes = lanes.size() > plan.vectors;
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    const std::size_t vector = has_two_lanes ? lane / 2 : lane;
    const std::size_t part = has_two_lanes ? lane % 2 : 0;
    for (std::size_t load = 0; load < plan.loads_per_vector; ++load) {
      Period::Load& own = plan.loads[(vector * plan.loads_per_vector) + load];
      own.offsets[part] = plan.stays_in_place
                              ? Period::offset_in_place(lane, load, span)
                              : static_cast<std::ptrdiff_t>(
                                    std::min(lows[lane] + (load * lane_bytes), span - lane_bytes));
      std::ranges::copy(picks_from(own.offsets[part], lanes[lane]), &own.picks[part * lane_bytes]);
    }
  }
  return true;
}

}  // namespace

bool suits_shuffle(plan::RegionRef cell, plan::Axis row, std::size_t vector_bytes) {
  const plan::Bounds source = cell.bounds(plan::Side::source);
  return vector_bytes != 0 &&
         std::max({cell.bytes(), source.high - source.low, base::magnitude(row.src)}) <= lane_bytes;
}

Shuffle plan_shuffle(plan::RegionRef cell, plan::Axis row, std::size_t vector_bytes) {
  const std::ptrdiff_t src_pitch = row.src;
  const plan::Bounds source = cell.bounds(plan::Side::source);
  Shuffle plan{};
  plan.cell_bytes = cell.bytes();
  plan.source_bytes = source.high - source.low;
  plan.source_offset = static_cast<std::ptrdiff_t>(source.low - cell.src);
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
  return plan;  // not reached: one cell in one lane always fits
}

bool plan_period(Period& plan, plan::RegionRef cell, plan::Axis row, std::size_t vector_bytes) {
  plan.cell_bytes = cell.bytes();
  plan.vectors = plan.cell_bytes >> std::countr_zero(plan.cell_bytes);
  plan.cells = vector_bytes >> std::countr_zero(plan.cell_bytes);
  if (vector_bytes > Period::widest_vector || plan.vectors > 3 || row.extent < plan.cells)
    return false;

  const plan::Bounds source = cell.bounds(plan::Side::source);
  const std::size_t size = plan.vectors * vector_bytes;
  const std::size_t to_last = (plan.cells - 1) * base::magnitude(row.src);
  const std::size_t span = to_last + (source.high - source.low);
  if (span < lane_bytes) return false;
  const auto lowest = static_cast<std::ptrdiff_t>(source.low - cell.src);
  const auto first_cell = static_cast<std::ptrdiff_t>(row.src < 0 ? to_last : 0);
  plan.source_offset = lowest - first_cell;
  plan.stays_in_place =
      plan.vectors == 3 && span == size && row.src == static_cast<std::ptrdiff_t>(plan.cell_bytes);

  const Picks picks = picks_of(cell, lowest, row.src);
  std::array<LaneSources, 3 * Period::widest_vector / lane_bytes> sources;
  for (std::size_t byte = 0; byte < plan.cell_bytes; ++byte) {
    plan.stays_in_place &= std::abs(picks[byte] - static_cast<int>(byte)) <= int{lane_bytes / 2};
    std::ptrdiff_t from = first_cell + picks[byte];
    for (std::size_t at = byte; at < size; at += plan.cell_bytes, from += row.src)
      sources[at / lane_bytes][at % lane_bytes] = static_cast<std::int16_t>(from);
  }
  return plan_loads(plan, std::span(sources).first(size / lane_bytes), span);
}

}  // namespace pitchwise::cpu
