// Where the driver's copy engine overtakes our kernel, for setting the back end's thresholds.
#pragma once

#include "gpu/report.hpp"

namespace bench::gpu {

/// Times both on rising sizes, and prints each crossover. On the drop-in it only checks the bytes.
void sweep_and_report(const Gpu& gpu, const Options& options);

}  // namespace bench::gpu
