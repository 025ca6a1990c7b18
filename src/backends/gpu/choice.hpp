// Our kernel or the driver's copy engine, for each entry. Pure functions, so that they can be
// explained without a GPU.
#pragma once

#include "backends/gpu/memory_map.hpp"
#include "runtime/command.hpp"

namespace pitchwise::gpu {

using runtime::GpuOptions;

/// Those up to small_pieces choose the kernel.
enum class Reason : std::uint8_t {
  kernel_forced,
  not_pitched,
  on_device,
  narrow_rows,
  small_pieces,
  driver_forced,
  out_of_reach,
  host_to_host,
  lone_span,
  large_piece,
  few_pieces,
};

constexpr bool chooses_kernel(Reason reason) { return reason <= Reason::small_pieces; }

/// Whether one 1D, 2D or 3D copy of the driver's can express a folded region.
bool is_pitched(const plan::RegionRef& region);

/// `count` is the number of regions in the batch.
Reason choose(const plan::RegionRef& region, Route route, std::size_t count,
              GpuOptions gpu_options);

/// Fills in what the caller has left open from PITCHWISE_GPU_ENGINE and PITCHWISE_GPU_SMS, which
/// are read once. Throws Error if they are malformed.
GpuOptions with_settings(GpuOptions gpu_options);

}  // namespace pitchwise::gpu
