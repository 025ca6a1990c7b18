// The cost of a copy, and the cache mode and thread count that follow from it.
#pragma once

#include "base/function_ref.hpp"
#include "cpu/residency.hpp"
#include "cpu/tuning.hpp"
#include "plan/batch_plan.hpp"

namespace pitchwise::cpu {

/// Both count bytes; tuning.hpp defines footprint and work.
struct Cost {
  std::size_t footprint = 0;
  std::size_t work = 0;
};

Cost strided_cost(const plan::RegionRef& region, const Tuning& tuning);

/// Of `count` contiguous regions.
inline Cost contiguous_cost(std::size_t count, std::size_t bytes) {
  const std::size_t footprint = 2 * (bytes + (count * line_bytes));
  return {footprint, footprint};
}

inline Cost cost_of(const plan::RegionRef& region, const Tuning& tuning) {
  return region.axes.empty() ? contiguous_cost(1, region.width) : strided_cost(region, tuning);
}

/// cost_of() for the regions of a list in turn. It reuses the last result while the shape repeats.
class CostCache {
 public:
  explicit CostCache(const Tuning& tuning) : tuning_(tuning) {}

  Cost of(const plan::RegionRef& region) {
    if (region.axes.empty()) return contiguous_cost(1, region.width);
    if (region.width != last_.width || !region.shares_axes_with(last_)) {
      last_ = region;
      cost_ = strided_cost(region, tuning_);
    }
    return cost_;
  }

 private:
  const Tuning& tuning_;
  plan::RegionRef last_{};
  Cost cost_;
};

Cost cost_of(const plan::BatchPlan& batch, const Tuning& tuning);

/// True only for regions that one thread moves within its L2, however their rows lie.
inline bool is_surely_cached(const plan::RegionRef& region, const Tuning& tuning) {
  return contiguous_cost(region.rows(), region.bytes()).footprint <
         tuning.surely_cached_footprint();
}

struct Schedule {
  CacheMode mode;
  std::size_t threads;
  std::size_t tasks;
  /// Whether probed_schedule() may differ.
  bool probed;
  /// The footprint, if it is so large that the copy's speed is that of memory; else 0.
  std::size_t uncached_bytes = 0;
};

/// Decides by size alone, and touches no operand.
Schedule schedule_for(Cost cost, const Tuning& tuning);

/// For a call that is about to run, given whether its operands are cached right now.
Schedule probed_schedule(Cost cost, const Samples& samples, const Tuning& tuning);

/// Runs the schedule's tasks, with a fence after each if they stream. `sample` stands for the copy.
void run_scheduled(const Schedule& schedule, const plan::RegionRef& sample,
                   base::FunctionRef<std::size_t> task);

}  // namespace pitchwise::cpu
