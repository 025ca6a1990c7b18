// A plan's job, and its table on the device, kept for later runs.
#pragma once

#include "backends/gpu/job.hpp"

namespace pitchwise::gpu {

/// Any thread may use one. Queued work must own a share of it.
class PreparedJob final : public runtime::PreparedBatch {
 public:
  /// As for a Job.
  PreparedJob(Card& card, const plan::BatchPlan& plan, plan::Shift shift, MemoryMap memory_map,
              GpuOptions gpu_options);

  /// Whether the plan is known to write none of its sources under this shift.
  [[nodiscard]] bool keeps_apart(plan::Shift shift) const {
    return shift.dst - shift.src == distance_apart_;
  }
  /// Under the runtime's lock, as is the above.
  void note_apart(plan::Shift shift) { distance_apart_ = shift.dst - shift.src; }
  /// Whether it can run the same plan under these conditions.
  [[nodiscard]] bool suits(const Card& card, const plan::BatchPlan& plan, plan::Shift shift,
                           const MemoryMap& memory_map, GpuOptions gpu_options) const;
  [[nodiscard]] bool may_block() const { return job_.may_block(); }
  [[nodiscard]] std::size_t commands() const { return job_.commands(); }
  void submit(const Target& target, plan::Shift shift);
  /// Says that a run on this stream has finished.
  void note_finished(StreamHandle stream);

 private:
  /// 0 if it needs none, or this stream cannot count on it yet.
  Address kept_table(const Target& target);

  const Card& card_;
  plan::Shift shift_;
  Address distance_apart_ = shift_.dst - shift_.src;
  MemoryMap memory_map_;
  std::optional<Route> route_;
  GpuOptions gpu_options_;
  Job job_;

  DriverMutex mutex_;
  Lease lease_;
  bool has_uploader_ = false;
  Address table_ = 0;
  /// Until the upload is known to have finished, only this stream may count on it.
  std::optional<StreamHandle> uploading_on_;
};

}  // namespace pitchwise::gpu
