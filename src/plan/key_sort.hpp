#pragma once

#include <cstdint>
#include <span>

namespace pitchwise::plan {

/// Sorts by the upper 32 bits; ties end in any order. It takes linear time and a scratch copy of
/// the keys, where a comparison sort would take longer than the small copies being ordered.
void sort_by_upper_half(std::span<std::uint64_t> keys);

}  // namespace pitchwise::plan
