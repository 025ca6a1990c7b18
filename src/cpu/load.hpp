// What a copy asks of the machine, and what follows from that: its reach and its threads.
#pragma once

#include "cpu/residency.hpp"
#include "cpu/tuning.hpp"
#include "plan/batch_plan.hpp"

namespace pitchwise::cpu {

/// Both in the units of Tuning.
struct Load {
  std::size_t footprint = 0;
  std::size_t work = 0;
};

Load strided_load(const plan::RegionRef& region, const Tuning& tuning);

/// Of `count` contiguous regions.
inline Load contiguous_load(std::size_t count, std::size_t bytes) {
  const std::size_t footprint = 2 * (bytes + (count * line_bytes));
  return {footprint, footprint};
}

inline Load load_of(const plan::RegionRef& region, const Tuning& tuning) {
  return region.axes.empty() ? contiguous_load(1, region.width) : strided_load(region, tuning);
}

/// load_of() for one region of a list after another, which is quick where their shapes repeat.
class Loads {
 public:
  explicit Loads(const Tuning& tuning) : tuning_(tuning) {}

  Load of(const plan::RegionRef& region) {
    if (region.axes.empty()) return contiguous_load(1, region.width);
    if (region.width != last_.width || !region.shares_axes_with(last_)) {
      last_ = region;
      load_ = strided_load(region, tuning_);
    }
    return load_;
  }

 private:
  const Tuning& tuning_;
  plan::RegionRef last_{};
  Load load_;
};

Load load_of(const plan::BatchPlan& batch, const Tuning& tuning);

/// True only for regions that one thread moves within its L2, however their rows lie.
inline bool is_surely_cached(const plan::RegionRef& region, const Tuning& tuning) {
  return contiguous_load(region.rows(), region.bytes()).footprint <
         std::min(tuning.far_footprint, 2 * tuning.work_per_thread);
}

struct Schedule {
  Reach reach;
  std::size_t threads;
  std::size_t tasks;
  /// Whether a look at the operands may overrule the reach.
  bool probed;
};

/// By size alone; it touches no operand.
Schedule schedule_for(Load load, const Tuning& tuning);

/// The reach of a call that is about to run, given where its operands are now.
Reach probed_reach(const Schedule& schedule, const Samples& samples);

}  // namespace pitchwise::cpu
