// What the calls of <pitchwise/cuda.h> share. They bypass the runtime and its lock: the caller's
// driver knows the memory and keeps the order.
#pragma once

#include "api/rules/batch.hpp"
#include "backends/gpu/directory.hpp"
#include "backends/gpu/job.hpp"

namespace pitchwise::api {

/// One entry, checked against the driver's allocations.
struct Lowered {
  plan::Region region;
  bool reads_now = false;
  /// Set if it names an array.
  const cuda::CUDA_MEMCPY3D_BATCH_OP* with_array = nullptr;
};

/// Everything in it is scratch memory, so it lives on the stack of one call.
class CudaCall {
 public:
  /// Hands the whole call to the driver as the caller made it.
  using Forward = base::FunctionRef<>;

  explicit CudaCall(gpu::StreamHandle stream);

  /// For the descriptors' rules.
  runtime::Operands& operands() { return operands_; }

  void copy(const plan::RegionRef& region, Forward forward);

  /// `entry(index)` gives a Lowered. It is called for all indices in order, and maybe again.
  template <class Entry>
  void copy_batch(std::size_t count, const Entry& entry, Forward forward) {
    check_batch(count);
    std::size_t early_bytes = 0;
    const plan::BatchPlan planned = plan::plan_batch(count, [&](std::size_t index) {
      const Lowered lowered = entry(index);
      if (lowered.reads_now) early_bytes += lowered.region.ref().bytes();
      return lowered.region;
    });
    if (early_bytes == 0 && !directory_.has_arrays()) {
      return submit(planned, directory_.places(), can_forward(planned, count) ? &forward : nullptr);
    }
    if (can_forward(planned, planned.regions.size()) && leaves_to_driver(early_bytes))
      return forward();
    Rest rest{.places = directory_.places()};
    for (std::size_t index = 0; index < count; ++index) {
      base::for_entry(index, [&] { set_aside(entry(index), rest); });
    }
    submit(rest);
  }

 private:
  /// A batch, sorted into what needs more than the planner gives.
  struct Rest {
    gpu::Places places;
    plan::RegionList plain = {};
    plan::RegionList early = {};
    gpu::DriverCopies with_arrays = {};
  };

  void check_batch(std::size_t count) const;
  [[nodiscard]] bool can_forward(const plan::BatchPlan& planned, std::size_t count) const;
  [[nodiscard]] bool leaves_to_driver(std::size_t early_bytes) const;
  void set_aside(const Lowered& entry, Rest& rest) const;
  void read_early_sources(Rest& rest);
  void submit(Rest& rest);
  void submit(const plan::BatchPlan& planned, const gpu::Places& places, const Forward* forward);

  base::ScratchScope scratch_;
  gpu::Steering steering_;
  gpu::Card& card_;
  gpu::InContext in_context_;
  gpu::Target target_;
  gpu::Lease lease_;
  gpu::DriverDirectory directory_;
  runtime::Operands operands_;
};

}  // namespace pitchwise::api
