// A warp's operations on matrices, once its lanes have come to them.
#pragma once

#include "ptx/kernel_abi.hpp"

namespace pitchwise::ptx {

/// Leaves the results in the exchange, from fragment MatrixForm::c on. Lane 0 is thread `first`.
void answer_matrices(const Site& site, Exchange& exchange, std::uint32_t first);

}  // namespace pitchwise::ptx
