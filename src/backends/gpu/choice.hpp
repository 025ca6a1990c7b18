// Our kernel or the driver's copy engine, for each entry. Pure functions, so that they can be
// explained without a GPU.
#pragma once

#include "backends/gpu/memory_map.hpp"
#include "backends/gpu/tuning.hpp"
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
  overlap_preferred,
  large_piece,
  few_pieces,
};

constexpr bool chooses_kernel(Reason reason) { return reason <= Reason::small_pieces; }

/// Whether one 1D, 2D or 3D copy of the driver's can express a folded region.
bool is_pitched(const plan::RegionRef& region);

/// For a route over the link.
constexpr const tuning::LinkThresholds& thresholds_of(Route route) {
  return route.to == MemorySpace::pinned ? tuning::to_host : tuning::from_host;
}

/// `count` is the number of regions in the batch.
[[gnu::always_inline]] inline Reason choose(const plan::RegionRef& region, Route route,
                                            std::size_t count, GpuOptions gpu_options) {
  using Engine = GpuOptions::Engine;
  if (!route.kernels_reach()) return Reason::out_of_reach;
  if (gpu_options.engine == Engine::kernel) return Reason::kernel_forced;
  const bool contiguous = region.axes.empty();
  if (gpu_options.engine == Engine::driver || gpu_options.prefers_overlap) {
    if (!contiguous && !is_pitched(region)) return Reason::not_pitched;
    return gpu_options.engine == Engine::driver ? Reason::driver_forced : Reason::overlap_preferred;
  }
  if (!route.has(MemorySpace::pinned))
    return contiguous && count == 1 ? Reason::lone_span : Reason::on_device;
  if (!contiguous && !is_pitched(region)) return Reason::not_pitched;
  if (route.from == route.to) return Reason::host_to_host;
  const tuning::LinkThresholds& thresholds = thresholds_of(route);
  if (!contiguous && region.width < thresholds.wide_row_bytes) return Reason::narrow_rows;
  if (region.bytes() >= thresholds.large_piece_bytes) return Reason::large_piece;
  return count < thresholds.many_pieces ? Reason::few_pieces : Reason::small_pieces;
}

/// Fills in what the caller has left open from PITCHWISE_GPU_ENGINE and PITCHWISE_GPU_SMS, which
/// are read once. Throws Error if they are malformed.
GpuOptions with_settings(GpuOptions gpu_options);

}  // namespace pitchwise::gpu
