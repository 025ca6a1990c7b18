// Sharing a batch among threads by its work, whatever the sizes of its entries.
#include <limits>
#include <vector>

#include "cpu/copy.hpp"
#include "cpu/traversal.hpp"

namespace pitchwise::cpu {
namespace {

// Where a task starts: `work` units into the region at `position`.
struct TaskBoundary {
  std::size_t position;
  std::size_t work;
};

// Where each task starts, and where the last ends. Small regions are not divided.
std::vector<TaskBoundary> partition_evenly(const plan::RegionList& batch, std::size_t total,
                                           std::size_t tasks, const Tuning& tuning) {
  std::vector<TaskBoundary> boundaries;
  boundaries.reserve(tasks + 1);
  CostCache costs(tuning);
  std::size_t position = 0;
  std::size_t before = 0;
  for (std::size_t task = 0; task < tasks; ++task) {
    const std::size_t start = base::scale(total, task, tasks);
    std::size_t work = costs.of(batch[position]).work;
    while (before + work <= start) {
      before += work;
      work = costs.of(batch[++position]).work;
    }
    boundaries.push_back({position, work > 2 * tuning.segment_bytes ? start - before : 0});
  }
  boundaries.push_back({batch.size(), 0});
  return boundaries;
}

void run_whole(const plan::RegionRef& region, CacheMode mode, const Config& config) {
  const Tuning& tuning = config.tuning;
  if (is_small(region, tuning) &&
      (mode != CacheMode::streaming || region.width < tuning.streaming_span)) {
    copy_rows(region, config);
  } else {
    copy_share(region, {}, mode, config);
  }
}

// Neighbouring contiguous regions go to one kernel call, which can look ahead over them.
void run_whole(const plan::RegionList& batch, plan::Shift shift, std::size_t begin, std::size_t end,
               CacheMode mode, const Config& config) {
  const SpanKernel move_spans =
      mode == CacheMode::near ? config.kernels.near_spans : config.kernels.far_spans;
  const std::size_t streaming_size = mode == CacheMode::streaming
                                         ? config.tuning.streaming_span
                                         : std::numeric_limits<std::size_t>::max();
  // Few enough that their heads, read here, are still in L1 when the kernel reads them.
  const std::size_t most_spans = config.tuning.segment_bytes / sizeof(plan::RegionList::Head);
  while (begin < end) {
    const std::size_t limit = std::min(end, begin + most_spans);
    std::size_t stop = begin;
    while (stop < limit && joins_span_list(batch[stop], config.tuning)) ++stop;
    if (stop == begin) {
      // A small region ends before the hardware prefetcher has learnt its strides.
      if (mode != CacheMode::near && stop + 1 < end && is_small(batch[stop + 1], config.tuning)) {
        prefetch_rows(shift(batch[stop + 1]));
      }
      run_whole(shift(batch[stop++]), mode, config);
    } else {
      move_spans(batch.heads().subspan(begin, stop - begin), shift, streaming_size);
    }
    begin = stop;
  }
}

void run_between(const plan::RegionList& batch, plan::Shift shift, TaskBoundary begin,
                 TaskBoundary end, CacheMode mode, const Config& config) {
  const auto run_part = [&](std::size_t position, std::size_t from) {
    const plan::RegionRef region = shift(batch[position]);
    const std::size_t work = cost_of(region, config.tuning).work;
    const std::size_t until = position == end.position ? end.work : work;
    if (from < until) copy_share(region, {from, until, work}, mode, config);
  };
  if (begin.work > 0) run_part(begin.position++, begin.work);
  run_whole(batch, shift, begin.position, end.position, mode, config);
  if (end.work > 0 && begin.position <= end.position) run_part(end.position, 0);
}

// Runs a batch that needs no temporary. Only the constructor can throw, so a failure writes
// nothing.
class DirectRun {
 public:
  DirectRun(const plan::BatchPlan& batch, plan::Shift shift, const Config& config)
      : batch_(batch.regions), shift_(shift), engine_(config) {
    if (batch_.empty()) return;
    const Cost cost = cost_of(batch, config.tuning);
    schedule_ = probed_schedule(cost, {sample(1), sample(2), sample(3)}, config.tuning);
    if (schedule_.threads == 1) {
      schedule_.tasks = 1;
    } else {
      boundaries_ = partition_evenly(batch_, cost.work, schedule_.tasks, config.tuning);
    }
  }

  void operator()() const {
    if (batch_.empty()) return;
    run_scheduled(schedule_, sample(2), [&](std::size_t task) {
      const bool is_whole = boundaries_.empty();
      run_between(batch_, shift_, is_whole ? TaskBoundary{0, 0} : boundaries_[task],
                  is_whole ? TaskBoundary{batch_.size(), 0} : boundaries_[task + 1], schedule_.mode,
                  engine_);
    });
  }

 private:
  [[nodiscard]] plan::RegionRef sample(std::size_t quarters) const {
    return shift_(batch_[batch_.size() * quarters / 4]);
  }

  const plan::RegionList& batch_;
  plan::Shift shift_;
  const Config& engine_;
  Schedule schedule_{};
  std::vector<TaskBoundary> boundaries_;
};

void copy_staged(const plan::BatchPlan& batch, plan::Shift shift, const Config& config) {
  const auto temporary = allocate_temporary(batch.stats.bytes);
  plan::BatchPlan gather;
  plan::BatchPlan scatter;
  plan::Address next = plan::address_of(temporary.get());
  for (std::size_t position = 0; position < batch.regions.size(); ++position) {
    const plan::RegionRef region = shift(batch.regions[position]);
    const plan::Staged staged = plan::stage_through(region, next);
    gather.add(staged.in);
    scatter.add(staged.out);
    next += region.bytes();
  }
  const DirectRun first(gather, {}, config);
  const DirectRun second(scatter, {}, config);
  first();
  second();
}

}  // namespace

void copy(const plan::BatchPlan& batch, plan::Shift shift) {
  if (batch.regions.size() == 1) return copy(shift(batch.regions[0]));
  if (plan::writes_a_source(batch, shift)) return copy_staged(batch, shift, config());
  DirectRun(batch, shift, config())();
}

}  // namespace pitchwise::cpu
