#include "backends/gpu/blocking.hpp"

#include <memory>

namespace pitchwise::gpu {
namespace {

// A plan in three phases: the CPU, the GPU, and the CPU again.
class Phases {
 public:
  explicit Phases(bool overlaps) : overlaps_(overlaps), through_temporary_(overlaps) {}

  void add(const plan::RegionRef& region, Route route) {
    const bool host_only = on_host(route.from) && on_host(route.to);
    if (host_only && !overlaps_) return before_.push_back(region);
    const bool awkward = route.has(MemorySpace::pageable) && (overlaps_ || !is_pitched(region));
    if (!host_only && !awkward) return on_gpu_.add(region);

    const plan::Staged staged = plan::stage_through(region, take_buffer(region.bytes()));
    on_host(route.from) ? before_.push_back(staged.in) : on_gpu_.add(staged.in);
    on_host(route.to) ? after_.push_back(staged.out) : on_gpu_.add(staged.out);
    // The packed bytes then cross the link in one piece, and our kernel does the rest.
    through_temporary_ |= !host_only;
  }

  void run(const MemoryMap& memory_map, GpuOptions gpu_options, const Target& target,
           const HostRoutines& host) const {
    for (std::size_t index = 0; index < before_.size(); ++index) host.copy(before_[index]);
    if (!on_gpu_.regions.empty()) run_on_gpu(memory_map, gpu_options, target);
    for (std::size_t index = 0; index < after_.size(); ++index) host.copy(after_[index]);
  }

 private:
  Address take_buffer(std::size_t size) {
    buffers_.emplace_back(new (std::nothrow) std::byte[size]);
    if (!buffers_.back()) {
      base::fail(ErrorCode::out_of_memory, "the host has no room to pack {} bytes", size);
    }
    return plan::address_of(buffers_.back().get());
  }

  void run_on_gpu(const MemoryMap& memory_map, GpuOptions gpu_options, const Target& target) const {
    const RelaxedCaptureMode relaxed_capture;
    try {
      if (through_temporary_) {
        submit_through_temporary(on_gpu_, {}, memory_map, gpu_options, target);
      } else {
        Lease lease(target.card.staging_pool, target.stream, nullptr);
        Job(on_gpu_, {}, memory_map, gpu_options).submit(target, lease);
      }
    } catch (...) {
      driver().cuStreamSynchronize.attempt(target.stream);  // what is queued may use the buffers
      throw;
    }
    driver().cuStreamSynchronize(target.stream);
  }

  bool overlaps_;
  bool through_temporary_;
  plan::RegionList before_;
  plan::BatchPlan on_gpu_;
  plan::RegionList after_;
  std::vector<std::unique_ptr<std::byte[]>> buffers_;
};

}  // namespace

void copy_and_wait(const plan::BatchPlan& plan, plan::Shift shift, const MemoryMap& memory_map,
                   GpuOptions gpu_options, const Target& target, const HostRoutines& host) {
  Phases phases(plan::writes_a_source(plan, shift));
  memory_map.for_each(
      plan, shift, [&](const plan::RegionRef& region, Route route) { phases.add(region, route); });
  phases.run(memory_map, gpu_options, target, host);
}

}  // namespace pitchwise::gpu
