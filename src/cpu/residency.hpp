// Whether an operand is in the cache right now, judged by timing a few loads of its own bytes.
// A wrong answer costs some speed and nothing else.
#pragma once

#include <array>

#include "plan/region.hpp"

namespace pitchwise::cpu {

enum class Residency : std::uint8_t { cached, uncached, unknown };

/// Regions from the first quarter, the middle and the last quarter of a call; or one, three times.
using Samples = std::array<plan::RegionRef, 3>;

/// Takes a tenth of a microsecond if it is cached. Unknown where the clock cannot tell a hit from a
/// miss.
Residency residency_of(const Samples& samples, plan::Side side);

}  // namespace pitchwise::cpu
