// Kernels of random structure, for the analyses that split a kernel into parallel regions: which
// values are uniform, which are live across a barrier, and which may be rematerialised after one or
// in the next iteration of a loop.
#pragma once

#include <cstdint>
#include <pitchwise/module.hpp>
#include <string>
#include <vector>

namespace pitchwise::testing {

struct RandomKernel {
  /// The kernel `random` is free of races. Its parameter points to words that start as zeros.
  std::string text;
  LaunchOptions shape;
  /// Those words, as the host works them out.
  std::vector<std::uint32_t> wanted;
};

RandomKernel random_kernel(std::uint64_t seed);

}  // namespace pitchwise::testing
