#include "cpu/schedule.hpp"

#include "cpu/saturation.hpp"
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
  const std::size_t of_rows = std::max(footprint, region.rows() * tuning.row_work);
  const bool is_packed =
      !region.axes.empty() && base::magnitude(region.axes[0].dst) == region.width;
  return {footprint, is_packed ? std::min(of_rows, 2 * footprint) : of_rows};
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
    schedule.threads = std::min(copy_thread_count(), cost.work / tuning.work_per_thread);
  }
  if (cost.footprint >= tuning.uncached_footprint) schedule.uncached_bytes = cost.footprint;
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

Schedule probed_schedule(Cost cost, const Samples& samples, const Tuning& tuning) {
  Schedule schedule = schedule_for(cost, tuning);
  if (!schedule.probed) return schedule;
  // Streaming leaves the destination uncached. If that alone decided, a repeated copy that streamed
  // once would stream for ever, so the source must be uncached too.
  Residency residency = residency_of(samples, plan::Side::source);
  if (residency == Residency::uncached) residency = residency_of(samples, plan::Side::destination);
  if (residency == Residency::cached && schedule.mode == CacheMode::streaming)
    schedule.mode = CacheMode::far;
  if (residency == Residency::uncached) {
    schedule = schedule_for({cost.footprint, cost.work * tuning.cold_work}, tuning);
    schedule.mode = CacheMode::streaming;
  }
  return schedule;
}

void run_scheduled(const Schedule& schedule, const plan::RegionRef& sample,
                   base::FunctionRef<std::size_t> task) {
  const auto run_on = [&](std::size_t threads) {
    run_tasks_near(stripe_at(sample.src, sample.dst).src, schedule.tasks, threads,
                   [&](std::size_t index) {
                     task(index);
                     if (schedule.mode == CacheMode::streaming) fence_streaming_stores();
                   });
  };
  // Narrower rows keep a core busier, so they gain from threads that wide ones do not need.
  const bool may_saturate = schedule.uncached_bytes != 0 && sample.width >= 4 * line_bytes &&
                            schedule.threads >= 2 * Saturation::fewest_threads;
  if (!may_saturate || is_thread_count_given()) return run_on(schedule.threads);
  static constinit Saturation saturation;
  const std::size_t threads = saturation.threads_for(schedule.threads);
  const auto start = std::chrono::steady_clock::now();
  run_on(threads);
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  saturation.record(threads, static_cast<double>(schedule.uncached_bytes) / seconds.count());
}

}  // namespace pitchwise::cpu
