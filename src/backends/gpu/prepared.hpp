// A plan's job, and its table on the device, kept for later runs.
#pragma once

#include "backends/gpu/job.hpp"

namespace pitchwise::gpu {

/// Any thread may use one. Queued work must own a share of it.
class Prepared {
 public:
  /// As for a Job.
  Prepared(Card& card, const plan::BatchPlan& plan, plan::Shift shift, Places places,
           Steering steering);

  /// Whether it can run the same plan under these conditions.
  [[nodiscard]] bool suits(const Card& card, const plan::BatchPlan& plan, plan::Shift shift,
                           const Places& places, Steering steering) const;
  [[nodiscard]] bool may_block() const { return job_.may_block(); }
  void submit(const Target& target, plan::Shift shift);
  /// Says that a run on this stream has finished.
  void note_finished(StreamHandle stream);

 private:
  const Card& card_;
  plan::Shift shift_;
  Places places_;
  std::optional<Route> route_;
  Steering steering_;
  Job job_;

  std::mutex mutex_;
  Lease lease_;
  Address table_ = 0;
  /// Until the upload is known to have finished, only this stream may count on it.
  std::optional<StreamHandle> uploading_on_;
};

}  // namespace pitchwise::gpu
