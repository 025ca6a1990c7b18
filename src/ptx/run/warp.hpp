// Warp operations, once their lanes have come to them.
#pragma once

#include "ptx/kernel_abi.hpp"
#include "ptx/lane_set.hpp"

namespace pitchwise::ptx {

/// Leaves the results of these lanes' request in the exchange. Lane 0 is thread `first`.
void answer_warp(Request request, Exchange& exchange, std::uint32_t first, Lanes lanes);

}  // namespace pitchwise::ptx
