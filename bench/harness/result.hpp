// The times of all implementations for one workload.
#pragma once

#include "harness/implementation.hpp"
#include "harness/rounds.hpp"

namespace bench {

struct Timing {
  std::string name;
  std::size_t threads;
  /// Seconds for one run, in each round that it took part in.
  std::vector<double> seconds;
};

inline bool is_pitchwise(const Timing& timing) { return timing.name.starts_with(pitchwise_name); }

struct Result {
  std::string group;
  std::string name;
  std::size_t payload;
  std::vector<Timing> timings;
};

inline double gigabytes_per_second(const Result& result, const Timing& timing) {
  return static_cast<double>(result.payload) / median(timing.seconds) / 1e9;
}

/// Whether a ratio is below 1 when printed with two decimals.
inline bool peer_is_faster(double ratio) { return ratio < 0.995; }

inline constexpr const char* ratio_legend = "A ratio is Pitchwise's speed over the peer's.";

}  // namespace bench
