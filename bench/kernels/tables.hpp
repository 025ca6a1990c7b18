#pragma once

#include <string_view>

#include "jobs.hpp"

namespace bench {

/// Seconds for one launch and wait. A ratio is how many times as fast as PoCL we are.
struct KernelTimes {
  struct Peer {
    std::size_t threads;
    double seconds;
    double ratio;
  };

  Peer best;
  Peer equal;
  double seconds;
  std::string mode;
  double resumable_seconds;
};

KernelTimes compare_with_pocl(const Job& job, int launches_per_sample);

/// Each prints those of its rows whose names contain `filter`, and throws if a result is wrong.
void time_kernels(std::string_view filter);
void time_warps(std::string_view filter);
void time_launches(std::string_view filter);

/// What time_launches() starts this program for: with this flag, then "pocl" or "pitchwise".
inline constexpr std::string_view first_launch_flag = "--first-launch";
void print_first_launch(std::string_view who);

}  // namespace bench
