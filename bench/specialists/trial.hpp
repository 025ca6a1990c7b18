// Timing several ways to make one copy, on the same memory.
#pragma once

#include <optional>
#include <pitchwise/pitchwise.hpp>
#include <string>

#include "harness/rounds.hpp"

namespace bench {

using Move = std::function<void(const std::uint8_t* from, std::uint8_t* to)>;

/// The views' addresses count from the start of each side's memory.
struct Trial {
  std::size_t src_bytes;
  std::size_t dst_bytes;
  std::function<pitchwise::Copy(const std::uint8_t* from, std::uint8_t* to)> ends;
  /// Whether each run uses the memory of the last, or memory that has left the caches.
  bool is_cached;
};

/// Pitchwise is number 0, and then come the peers, each checked against a loop over the elements,
/// and last the `yardsticks`, which are not. Times are those of one run.
Rounds run_trial(const Trial& trial, const std::vector<Move>& peers,
                 const std::vector<Move>& yardsticks = {});

/// The geometric mean and the least of some ratios, and how many lie below `bar`.
std::string summary_of(const std::vector<double>& ratios, double bar);

// Each prints its tables.
/// More than usual give a profiler enough samples.
inline std::optional<std::size_t> round_count;

void time_images(std::string_view filter);
void time_tensors(std::string_view filter);

}  // namespace bench
