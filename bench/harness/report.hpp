// Results as a table and as JSON.
#pragma once

#include "harness/comparison.hpp"

namespace bench {

struct Options {
  std::size_t rounds;
  std::size_t slack;  ///< see Comparison
  bool json;
};

/// Times each workload. Prints a table row as each ends, or one JSON document at the end, and
/// shows progress on standard error if that is a terminal. Each of our implementations is compared
/// with the best peer that has no more threads.
void run_and_report(std::span<const Workload> workloads,
                    std::span<const Implementation> implementations, const Options& options);

}  // namespace bench
