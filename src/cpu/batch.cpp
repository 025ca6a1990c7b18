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
std::vector<Cut> cut_evenly(const plan::BatchPlan& batch, std::size_t total, std::size_t tasks,
                            const Tuning& tuning) {
  std::vector<Cut> cuts;
  cuts.reserve(tasks + 1);
  std::size_t next = 0;
  for (std::size_t position = 0, before = 0; cuts.size() < tasks; ++position) {
    const std::size_t work = load_of(batch[position], tuning).work;
    while (cuts.size() < tasks && next < before + work) {
      cuts.push_back({position, work > 2 * tuning.segment_bytes ? next - before : 0});
      next = base::scale(total, cuts.size(), tasks);
    }
    before += work;
  }
  cuts.push_back({batch.size(), 0});
  return cuts;
}

// Collects contiguous regions, so that one kernel call can look ahead over many.
class SpanQueue {
 public:
  SpanQueue(Reach reach, const Engine& engine)
      : kernel_(reach == Reach::near ? engine.kernels.near_spans : engine.kernels.far_spans),
        streaming_size_(reach == Reach::streaming ? engine.tuning.streaming_span
                                                  : std::numeric_limits<std::size_t>::max()) {}

  void add(plan::RegionRef region) {
    const Lane lane = lane_at(region.src, region.dst);
    spans_[count_++] = {lane.src, lane.dst, region.width};
    if (count_ == spans_.size()) flush();
  }

  void flush() {
    if (count_ > 0) kernel_(spans_.data(), count_, streaming_size_);
    count_ = 0;
  }

 private:
  SpanKernel kernel_;
  std::size_t streaming_size_;
  std::size_t count_ = 0;
  std::array<Span, 256> spans_;
};

void run_between(const plan::BatchPlan& batch, plan::Shift shift, Cut begin, Cut end, Reach reach,
                 const Engine& engine) {
  const Tuning& tuning = engine.tuning;
  SpanQueue spans(reach, engine);
  const std::size_t stop = end.position + (end.work > 0 ? 1 : 0);
  for (std::size_t position = begin.position; position < stop; ++position) {
    const plan::RegionRef region = shift(batch[position]);
    const std::size_t skipped = position == begin.position ? begin.work : 0;
    if (skipped > 0 || position == end.position) {
      const std::size_t work = load_of(region, tuning).work;
      const std::size_t until = position == end.position ? end.work : work;
      if (skipped < until) walk(region, {skipped, until, work}, reach, engine);
    } else if (joins_span_list(region, tuning)) {
      spans.add(region);
    } else if (is_small(region, tuning) &&
               (reach != Reach::streaming || region.width < tuning.streaming_span)) {
      walk_with(engine.kernels.rows(region.width).near, region);
    } else {
      walk(region, {}, reach, engine);
    }
  }
  spans.flush();
  if (reach == Reach::streaming) fence_streaming_stores();
}

// All that can fail is done on construction.
class DirectRun {
 public:
  DirectRun(const plan::BatchPlan& batch, const Engine& engine) : batch_(batch), engine_(engine) {
    const Load load = load_of(batch, engine.tuning);
    schedule_ = schedule_for(load, engine.tuning);
    if (schedule_.threads > 1) cuts_ = cut_evenly(batch, load.work, schedule_.tasks, engine.tuning);
  }

  void operator()(plan::Shift shift) const {
    if (cuts_.empty()) {
      return run_between(batch_, shift, {0, 0}, {batch_.size(), 0}, schedule_.reach, engine_);
    }
    run_tasks(schedule_.tasks, schedule_.threads, [&](std::size_t task) {
      run_between(batch_, shift, cuts_[task], cuts_[task + 1], schedule_.reach, engine_);
    });
  }

 private:
  const plan::BatchPlan& batch_;
  const Engine& engine_;
  Schedule schedule_{};
  std::vector<Cut> cuts_;
};

void copy_staged(const plan::BatchPlan& batch, plan::Shift shift, const Engine& engine) {
  std::size_t bytes = 0;
  for (std::size_t position = 0; position < batch.size(); ++position) {
    bytes += batch[position].bytes();
  }
  const auto temporary = allocate_temporary(bytes);
  plan::RegionList in;
  plan::RegionList out;
  plan::Address next = plan::address_of(temporary.get());
  for (std::size_t position = 0; position < batch.size(); ++position) {
    const plan::Staged staged = plan::stage_through(shift(batch[position]), next);
    in.push_back(staged.in);
    out.push_back(staged.out);
    next += batch[position].bytes();
  }
  const plan::BatchPlan gather(std::move(in), {});
  const plan::BatchPlan scatter(std::move(out), {});
  const DirectRun first(gather, engine);
  const DirectRun second(scatter, engine);
  first({});
  second({});
}

}  // namespace

void copy(const plan::BatchPlan& batch, plan::Shift shift) {
  if (batch.size() == 1) return copy(shift(batch[0]));
  if (plan::writes_a_source(batch, shift)) return copy_staged(batch, shift, engine());
  DirectRun(batch, engine())(shift);
}

}  // namespace pitchwise::cpu
