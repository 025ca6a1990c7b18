// Sharing a batch among threads by its work, whatever the sizes of its entries.
#include <limits>
#include <vector>

#include "cpu/copy.hpp"
#include "cpu/threads.hpp"
#include "cpu/walk.hpp"

namespace pitchwise::cpu {
namespace {

// A place in a batch: so much work into the region at `position`.
struct Cut {
  std::size_t position;
  std::size_t work;
};

// Where each task starts, and where the last ends. Small regions are not divided.
std::vector<Cut> cut_evenly(const plan::RegionList& batch, std::size_t total, std::size_t tasks,
                            const Tuning& tuning) {
  std::vector<Cut> cuts;
  cuts.reserve(tasks + 1);
  Loads loads(tuning);
  std::size_t position = 0;
  std::size_t before = 0;
  for (std::size_t task = 0; task < tasks; ++task) {
    const std::size_t start = base::scale(total, task, tasks);
    std::size_t work = loads.of(batch[position]).work;
    while (before + work <= start) {
      before += work;
      work = loads.of(batch[++position]).work;
    }
    cuts.push_back({position, work > 2 * tuning.segment_bytes ? start - before : 0});
  }
  cuts.push_back({batch.size(), 0});
  return cuts;
}

void run_whole(const plan::RegionRef& region, Reach reach, const Engine& engine) {
  const Tuning& tuning = engine.tuning;
  if (is_small(region, tuning) &&
      (reach != Reach::streaming || region.width < tuning.streaming_span)) {
    walk_rows(region, engine);
  } else {
    walk(region, {}, reach, engine);
  }
}

// Neighbouring contiguous regions go to one kernel call, which can look ahead over them.
void run_whole(const plan::RegionList& batch, plan::Shift shift, std::size_t begin, std::size_t end,
               Reach reach, const Engine& engine) {
  const SpanKernel move_spans =
      reach == Reach::near ? engine.kernels.near_spans : engine.kernels.far_spans;
  const std::size_t streaming_size = reach == Reach::streaming
                                         ? engine.tuning.streaming_span
                                         : std::numeric_limits<std::size_t>::max();
  // So many heads are still in L1 when the kernel comes to them.
  const std::size_t most_spans = engine.tuning.segment_bytes / sizeof(plan::RegionList::Head);
  while (begin < end) {
    const std::size_t limit = std::min(end, begin + most_spans);
    std::size_t stop = begin;
    while (stop < limit && joins_span_list(batch[stop], engine.tuning)) ++stop;
    if (stop == begin) {
      // A small region is over before the hardware has learnt its strides.
      if (reach != Reach::near && stop + 1 < end && is_small(batch[stop + 1], engine.tuning)) {
        prefetch_rows(shift(batch[stop + 1]));
      }
      run_whole(shift(batch[stop++]), reach, engine);
    } else {
      move_spans(batch.heads().subspan(begin, stop - begin), shift, streaming_size);
    }
    begin = stop;
  }
}

void run_between(const plan::RegionList& batch, plan::Shift shift, Cut begin, Cut end, Reach reach,
                 const Engine& engine) {
  const auto run_part = [&](std::size_t position, std::size_t from) {
    const plan::RegionRef region = shift(batch[position]);
    const std::size_t work = load_of(region, engine.tuning).work;
    const std::size_t until = position == end.position ? end.work : work;
    if (from < until) walk(region, {from, until, work}, reach, engine);
  };
  if (begin.work > 0) run_part(begin.position++, begin.work);
  run_whole(batch, shift, begin.position, end.position, reach, engine);
  if (end.work > 0 && begin.position <= end.position) run_part(end.position, 0);
  if (reach == Reach::streaming) fence_streaming_stores();
}

// All that can fail is done on construction.
class DirectRun {
 public:
  DirectRun(const plan::BatchPlan& batch, const Engine& engine)
      : batch_(batch.regions), engine_(engine) {
    const Load load = load_of(batch, engine.tuning);
    schedule_ = schedule_for(load, engine.tuning);
    if (schedule_.threads > 1)
      cuts_ = cut_evenly(batch_, load.work, schedule_.tasks, engine.tuning);
  }

  void operator()(plan::Shift shift) const {
    if (batch_.empty()) return;
    const auto sample = [&](std::size_t quarters) {
      return shift(batch_[batch_.size() * quarters / 4]);
    };
    const Reach reach = probed_reach(schedule_, {sample(1), sample(2), sample(3)});
    if (cuts_.empty()) {
      return run_between(batch_, shift, {0, 0}, {batch_.size(), 0}, reach, engine_);
    }
    run_tasks(schedule_.tasks, schedule_.threads, [&](std::size_t task) {
      run_between(batch_, shift, cuts_[task], cuts_[task + 1], reach, engine_);
    });
  }

 private:
  const plan::RegionList& batch_;
  const Engine& engine_;
  Schedule schedule_{};
  std::vector<Cut> cuts_;
};

void copy_staged(const plan::BatchPlan& batch, plan::Shift shift, const Engine& engine) {
  const auto temporary = allocate_temporary(batch.survey.bytes);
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
  const DirectRun first(gather, engine);
  const DirectRun second(scatter, engine);
  first({});
  second({});
}

}  // namespace

void copy(const plan::BatchPlan& batch, plan::Shift shift) {
  if (batch.regions.size() == 1) return copy(shift(batch.regions[0]));
  if (plan::writes_a_source(batch, shift)) return copy_staged(batch, shift, engine());
  DirectRun(batch, engine())(shift);
}

}  // namespace pitchwise::cpu
