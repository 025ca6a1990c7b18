// A batch, made ready for a stream: one launch of our kernel, and what goes to the driver.
// Nothing here waits for the device, unless the driver does.
#pragma once

#include "backends/gpu/choice.hpp"
#include "backends/gpu/driver_copies.hpp"
#include "backends/gpu/encoder.hpp"

namespace pitchwise::gpu {

/// An upload, a launch, the lease's event, and the four by which a batch goes round the legacy
/// stream.
inline constexpr std::size_t overhead_commands = 7;

class Job {
 public:
  /// For a plan that writes none of its sources, and lives for as long as this is used.
  Job(const plan::BatchPlan& plan, plan::Shift shift, const MemoryMap& memory_map,
      GpuOptions gpu_options);
  /// A fill of memory that kernels reach.
  Job(const plan::RegionRef& region, std::string_view element, MemorySpace space,
      GpuOptions gpu_options);

  [[nodiscard]] bool uses_kernel() const { return !table_.empty(); }
  [[nodiscard]] bool uses_driver() const { return !for_driver_.empty(); }
  /// Whether the driver may wait for the stream in submit(): it has pageable memory to move, or a
  /// copy from host to host.
  [[nodiscard]] bool may_block() const { return may_block_; }

  /// The most that upload(), submit() and their lease put into the driver's queues.
  [[nodiscard]] std::size_t commands() const { return for_driver_.size() + overhead_commands; }

  /// Queues a copy of the table to the device, and returns its address there; or returns 0 if it is
  /// small enough to go among the kernel's parameters.
  [[nodiscard]] Address upload(const Target& target, Lease& lease) const;
  /// `table` is from upload(). A job that leaves nothing to the driver can be shifted further, by
  /// multiples of 16.
  void submit(const Target& target, Address table, plan::Shift further = {}) const;
  void submit(const Target& target, Lease& lease) const { submit(target, upload(target, lease)); }

 private:
  template <U32 Words>
  void launch_with_table(FunctionHandle kernel, const Target& target, const Header& header) const;

  Encoder table_;
  DriverCopies for_driver_;
  unsigned max_sms_ = 0;
  bool may_block_ = false;
};

/// The most multiprocessors for a launch that moves so many bytes, or 0 for all.
unsigned sm_cap(GpuOptions gpu_options, std::size_t bytes, std::size_t bytes_over_link);

/// Queues a plan through a temporary on the device, so that all sources are read first.
void submit_through_temporary(const plan::BatchPlan& plan, plan::Shift shift, MemoryMap memory_map,
                              GpuOptions gpu_options, const Target& target);

/// Queues a copy kernel whose parameter starts with this header. `max_sms` is from sm_cap().
void launch_copy(FunctionHandle kernel, Header& header, unsigned max_sms, const Target& target);

/// Queues a copy to the device of the bytes that `write` stores, and returns their address there.
Address upload(std::size_t bytes, base::FunctionRef<U64*> write, const Target& target,
               Lease& lease);

/// Queues a kernel with a single parameter.
void launch(FunctionHandle kernel, unsigned blocks, unsigned threads, void* parameter,
            StreamHandle stream);

}  // namespace pitchwise::gpu
