// What the calls of <pitchwise/cuda.h> share. They bypass the runtime and its lock: the caller's
// driver knows the memory and keeps the order.
#pragma once

#include "backends/gpu/job.hpp"
#include "backends/gpu/lookup.hpp"
#include "plan/spans.hpp"
#include "rules/batch.hpp"
#include "runtime/staging.hpp"

namespace pitchwise::gpu_api {

namespace cuda = vendor::cuda;

/// One entry, checked against the driver's allocations.
struct Lowered {
  plan::Region region;
  runtime::SourceRead read;
  /// Set if it names an array.
  const cuda::CUDA_MEMCPY3D_BATCH_OP* with_array = nullptr;

  [[nodiscard]] bool reads_now() const { return read == runtime::SourceRead::during_call; }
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
  /// For a batch in which some entry has asked for it.
  void prefer_overlap() { gpu_options_.prefers_overlap = true; }

  /// For a 1D batch with no source to read during the call. False, with nothing queued, if an entry
  /// may be bad; copy_batch() then says which.
  bool try_copy_spans(const plan::SpanArrays& spans, Forward forward);

  /// `entry(index)` gives a Lowered. It is called for all indices in order, and maybe again.
  template <class Entry>
  void copy_batch(std::size_t count, const Entry& entry, Forward forward) {
    check_batch(count);
    std::size_t early_bytes = 0;
    const plan::BatchPlan planned = plan::plan_batch(count, [&](std::size_t index) {
      const Lowered lowered = entry(index);
      if (lowered.reads_now()) early_bytes += lowered.region.ref().bytes();
      return lowered.region;
    });
    if (early_bytes == 0 && !lookup_.has_arrays()) {
      return submit(planned, lookup_.memory_map(),
                    can_forward(planned, count) ? &forward : nullptr);
    }
    if (can_forward(planned, planned.regions.size()) && leaves_to_driver(early_bytes))
      return forward();
    Rest rest{.memory_map = lookup_.memory_map()};
    for (std::size_t index = 0; index < count; ++index) {
      base::for_entry(index, [&] { set_aside(entry(index), rest); });
    }
    submit(rest);
  }

 private:
  /// The entries of a batch that has arrays, or sources to read during the call.
  struct Rest {
    gpu::MemoryMap memory_map;
    runtime::StagedEntries linear = {};
    gpu::DriverCopies with_arrays = {};
  };

  void check_batch(std::size_t count) const;
  /// Returns their route, if all have the same.
  std::optional<gpu::Route> bind_spans(const plan::SpanArrays& spans,
                                       const plan::BatchStats& stats);
  [[nodiscard]] bool can_forward(const plan::BatchPlan& planned, std::size_t count) const;
  [[nodiscard]] bool leaves_to_driver(std::size_t early_bytes) const;
  void set_aside(const Lowered& entry, Rest& rest) const;
  void read_early_sources(Rest& rest);
  void submit(Rest& rest);
  void submit(const plan::BatchPlan& planned, const gpu::MemoryMap& memory_map,
              const Forward* forward);

  base::ScratchScope scratch_;
  gpu::GpuOptions gpu_options_;
  gpu::Card& card_;
  /// Not for an implicit stream, which may be that of a green context.
  std::optional<gpu::InContext> in_context_;
  gpu::Target target_;
  gpu::Lease lease_;
  gpu::DriverLookup lookup_;
  runtime::Operands operands_;
};

}  // namespace pitchwise::gpu_api
