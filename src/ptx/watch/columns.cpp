#include "ptx/watch/columns.hpp"

#include <algorithm>
#include <cstring>

namespace pitchwise::ptx {
namespace {

// The C library compares and copies with the machine's widest vectors.
constexpr auto empty_column = [] {
  std::array<std::uint64_t, base::max_block_threads> cells{};
  cells.fill(no_address);
  return cells;
}();

bool is_empty(std::span<const std::uint64_t> cells) {
  return std::memcmp(cells.data(), empty_column.data(), cells.size_bytes()) == 0;
}

}  // namespace

std::size_t progression(std::span<const std::uint64_t> cells, std::uint64_t step) {
  constexpr std::size_t group = 16;  // compared at once, in vectors
  std::size_t count = 0;
  std::uint64_t wanted = cells[0];
  for (; count + group <= cells.size() && cells[count + group - 1] == wanted + ((group - 1) * step);
       count += group) {
    std::uint64_t differences = 0;
    for (std::size_t i = 0; i < group; ++i) differences |= cells[count + i] ^ (wanted + (i * step));
    if (differences != 0) break;
    wanted += group * step;
  }
  for (; count < cells.size() && cells[count] == wanted; wanted += step) ++count;
  return count;
}

bool lies_within(std::span<const std::uint64_t> cells, std::uint64_t low, std::uint64_t high) {
  // A full column needs no comparisons, only the signs of differences, which vectorise everywhere.
  std::uint64_t signs = 0;
  for (const std::uint64_t cell : cells) signs |= (cell - low) | (high - cell) | cell;
  return signs >> 63 == 0 || std::ranges::all_of(cells, [&](std::uint64_t cell) {
           return cell == no_address || (low <= cell && cell <= high);
         });
}

void clear(std::span<std::uint64_t> cells) {
  std::memcpy(cells.data(), empty_column.data(), cells.size_bytes());
}

std::span<std::uint64_t> used_part(std::span<std::uint64_t> cells) {
  if (cells[0] == no_address && is_empty(cells)) return {};
  while (cells.size() > 1 && cells.back() == no_address &&
         is_empty(cells.subspan(cells.size() / 2)))
    cells = cells.first(cells.size() / 2);
  return cells;
}

}  // namespace pitchwise::ptx
