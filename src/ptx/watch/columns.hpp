// Scanning the columns of a block's log.
#pragma once

#include <span>

#include "ptx/kernel_abi.hpp"

namespace pitchwise::ptx {

/// How many cells, from the first on, go up by `step`.
std::size_t progression(std::span<const std::uint64_t> cells, std::uint64_t step);
/// Whether all cells that are not empty lie from `low` to `high`.
bool lies_within(std::span<const std::uint64_t> cells, std::uint64_t low, std::uint64_t high);
/// Leaves out most of the empty cells at the end. Often only the first few threads make an access.
std::span<std::uint64_t> used_part(std::span<std::uint64_t> cells);
void clear(std::span<std::uint64_t> cells);

}  // namespace pitchwise::ptx
