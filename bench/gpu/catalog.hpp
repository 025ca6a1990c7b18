// The standard workloads of a GPU.
#pragma once

#include "harness/workload.hpp"

namespace bench::gpu {

/// `scale` divides the side of a grid, and its cube the other payloads. It is at most 8.
std::vector<Workload> standard_workloads(std::size_t scale);

/// The kinds of peer. The name of an implementation starts with its kind.
inline constexpr const char* contiguous_name = "contiguous";
inline constexpr const char* driver_name = "driver";
inline constexpr const char* cub_name = "CUB";

}  // namespace bench::gpu
