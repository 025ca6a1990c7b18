#include "cpu/schedule.hpp"

#include "cpu/threads.hpp"

namespace pitchwise::cpu {
namespace {

// An estimate: rows less than a line apart count as one dense run.
std::size_t footprint_of(const plan::RegionRef& region, plan::Side side) {
  std::size_t run = region.width;
  unsigned merged = 0;
  for (bool grew = true; grew;) {
    grew = false;
    for (std::size_t i = 0; i < region.axes.size(); ++i) {
      const std::size_t stride = base::magnitude(region.axes[i].stride(side));
      if ((merged >> i & 1U) != 0 || stride >= run + line_bytes) continue;
      run += stride * (region.axes[i].extent - 1);
      merged |= 1U << i;
      grew = true;
    }
  }
  std::size_t runs = 1;
  for (std::size_t i = 0; i < region.axes.size(); ++i) {
    if ((merged >> i & 1U) == 0) runs *= region.axes[i].extent;
  }
  return runs * base::round_up(run, line_bytes);
}

}  // namespace

Cost strided_cost(const plan::RegionRef& region, const Tuning& tuning) {
  const std::size_t footprint =
      footprint_of(region, plan::Side::source) + footprint_of(region, plan::Side::destination);
  return {footprint, std::max(footprint, region.rows() * tuning.row_work)};
}

Cost cost_of(const plan::BatchPlan& batch, const Tuning& tuning) {
  const plan::RegionList& regions = batch.regions;
  if (!batch.stats.any_strided) return contiguous_cost(regions.size(), batch.stats.bytes);
  Cost total;
  CostCache costs(tuning);
  for (std::size_t index = 0; index < regions.size(); ++index) {
    const Cost cost = costs.of(regions[index]);
    total.footprint += cost.footprint;
    total.work += cost.work;
  }
  return total;
}

Schedule schedule_for(Cost cost, const Tuning& tuning) {
  Schedule schedule{.mode = CacheMode::near,
                    .threads = 1,
                    .tasks = 1,
                    .probed = cost.footprint >= tuning.least_probed_footprint &&
                              cost.footprint <= tuning.most_probed_footprint};
  if (cost.work >= 2 * tuning.work_per_thread) {
    schedule.threads = std::min(thread_count(), cost.work / tuning.work_per_thread);
  }
  if (cost.footprint >= tuning.streaming_footprint) {
    schedule.mode = CacheMode::streaming;
  } else if (cost.footprint >= tuning.far_footprint * schedule.threads) {
    schedule.mode = CacheMode::far;
  }
  if (schedule.threads > 1 || schedule.mode != CacheMode::near) {
    // An odd number of tasks keeps stripes from lying a power of two apart, in the same cache sets.
    constexpr std::size_t most_each = 31;
    const std::size_t each = cost.work / (schedule.threads * tuning.work_per_task);
    schedule.tasks = schedule.threads * (std::clamp<std::size_t>(each, 3, most_each) | 1);
  }
  return schedule;
}

CacheMode probed_mode(const Schedule& schedule, const Samples& samples) {
  const CacheMode by_size = schedule.mode;
  if (!schedule.probed) return by_size;
  const Residency destination = residency_of(samples, plan::Side::destination);
  if (by_size == CacheMode::streaming)
    return destination == Residency::cached ? CacheMode::far : by_size;
  // Streaming leaves the destination uncached. If that alone decided, a repeated copy that streamed
  // once would stream for ever, so the source must be uncached too.
  const bool cold = destination == Residency::uncached &&
                    residency_of(samples, plan::Side::source) == Residency::uncached;
  return cold ? CacheMode::streaming : by_size;
}

}  // namespace pitchwise::cpu
