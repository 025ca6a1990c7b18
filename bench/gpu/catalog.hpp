// The standard workloads of a GPU, and the speed that each should reach.
#pragma once

#include "harness/workload.hpp"

namespace bench::gpu {

/// `scale` divides the side of a grid, and its cube the other payloads. It is at most 8.
std::vector<Workload> standard_workloads(std::size_t scale);

/// The kinds of peer. The name of an implementation starts with its kind.
inline constexpr const char* contiguous_name = "contiguous";
inline constexpr const char* driver_name = "driver";
inline constexpr const char* cub_name = "CUB";

/// The least ratio of our speed to that of the best peer of a kind.
struct Goal {
  const char* peer;
  double ratio;
};

std::vector<Goal> goals_of(std::string_view group);

}  // namespace bench::gpu
