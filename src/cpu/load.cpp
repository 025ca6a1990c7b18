#include "cpu/load.hpp"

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

Load strided_load(const plan::RegionRef& region, const Tuning& tuning) {
  const std::size_t footprint =
      footprint_of(region, plan::Side::source) + footprint_of(region, plan::Side::destination);
  return {footprint, std::max(footprint, region.rows() * tuning.row_work)};
}

Load load_of(const plan::BatchPlan& batch, const Tuning& tuning) {
  const plan::RegionList& regions = batch.regions;
  if (!batch.survey.any_strided) return contiguous_load(regions.size(), batch.survey.bytes);
  Load total;
  Loads loads(tuning);
  for (std::size_t index = 0; index < regions.size(); ++index) {
    const Load load = loads.of(regions[index]);
    total.footprint += load.footprint;
    total.work += load.work;
  }
  return total;
}

Schedule schedule_for(Load load, const Tuning& tuning) {
  Schedule schedule{.reach = Reach::near,
                    .threads = 1,
                    .tasks = 1,
                    .probed = load.footprint >= tuning.least_probed_footprint &&
                              load.footprint <= tuning.most_probed_footprint};
  if (load.work >= 2 * tuning.work_per_thread) {
    schedule.threads = std::min(thread_count(), load.work / tuning.work_per_thread);
  }
  if (load.footprint >= tuning.streaming_footprint) {
    schedule.reach = Reach::streaming;
  } else if (load.footprint >= tuning.far_footprint * schedule.threads) {
    schedule.reach = Reach::far;
  }
  if (schedule.threads > 1 || schedule.reach != Reach::near) {
    // An odd number keeps lanes from lying a power of two apart, in the same cache sets.
    constexpr std::size_t most_each = 31;
    const std::size_t each = load.work / (schedule.threads * tuning.work_per_task);
    schedule.tasks = schedule.threads * (std::clamp<std::size_t>(each, 3, most_each) | 1);
  }
  return schedule;
}

Reach probed_reach(const Schedule& schedule, const Samples& samples) {
  const Reach by_size = schedule.reach;
  if (!schedule.probed) return by_size;
  const Residency destination = residency_of(samples, plan::Side::destination);
  if (by_size == Reach::streaming) return destination == Residency::cached ? Reach::far : by_size;
  // Going by the destination alone, a copy that streamed once would do so for ever.
  const bool cold = destination == Residency::uncached &&
                    residency_of(samples, plan::Side::source) == Residency::uncached;
  return cold ? Reach::streaming : by_size;
}

}  // namespace pitchwise::cpu
