// Results as a table and as JSON.
#pragma once

#include "harness/race.hpp"

namespace bench {

struct Options {
  std::size_t rounds;
  std::size_t slack;  ///< see Track
  bool json;
};

/// Races each workload. Prints a table row as each ends, or one JSON document at the end, and
/// shows progress on standard error if that is a terminal. Each of our contestants is compared
/// with the best peer that has no more threads.
void run_and_report(std::span<const Workload> workloads, std::span<const Contestant> contestants,
                    const Options& options);

}  // namespace bench
