#include "backends/gpu/choice.hpp"

#include <cstdlib>

#include "backends/gpu/tuning.hpp"
#include "base/settings.hpp"
#include "runtime/device.hpp"

namespace pitchwise::gpu {
namespace {

using Engine = GpuOptions::Engine;

bool is_pitched(const plan::RegionRef& region, plan::Side side) {
  const std::ptrdiff_t pitch = region.axes[0].stride(side);
  if (std::cmp_less(pitch, region.width) || std::cmp_greater(pitch, runtime::max_pitch))
    return false;
  if (region.axes.size() == 1) return true;
  const std::ptrdiff_t slice = region.axes[1].stride(side);
  return slice % pitch == 0 && std::cmp_greater_equal(slice / pitch, region.axes[0].extent) &&
         std::cmp_less_equal(slice / pitch, runtime::max_pitch);
}

Engine engine_setting() {
  const char* setting = std::getenv("PITCHWISE_GPU_ENGINE");
  const std::string_view name = setting != nullptr ? setting : "";
  if (name == "kernel") return Engine::kernel;
  if (name == "driver") return Engine::driver;
  if (name.empty() || name == "automatic") return Engine::automatic;
  base::fail(ErrorCode::invalid_value,
             "PITCHWISE_GPU_ENGINE is \"{}\", not automatic, kernel or driver", name);
}

}  // namespace

bool is_pitched(const plan::RegionRef& region) {
  return region.axes.empty() ||
         (region.axes.size() <= 2 && is_pitched(region, plan::Side::source) &&
          is_pitched(region, plan::Side::destination));
}

Reason choose(const plan::RegionRef& region, Route route, std::size_t count,
              GpuOptions gpu_options) {
  if (!route.kernels_reach()) return Reason::out_of_reach;
  if (gpu_options.engine == Engine::kernel) return Reason::kernel_forced;
  if (gpu_options.engine == Engine::driver) {
    return is_pitched(region) ? Reason::driver_forced : Reason::not_pitched;
  }
  const bool contiguous = region.axes.empty();
  if (!route.has(MemorySpace::pinned))
    return contiguous && count == 1 ? Reason::lone_span : Reason::on_device;
  if (!is_pitched(region)) return Reason::not_pitched;
  if (route.from == route.to) return Reason::host_to_host;
  if (!contiguous && region.width < tuning::wide_row_bytes) return Reason::narrow_rows;
  if (region.bytes() >= tuning::large_piece_bytes) return Reason::large_piece;
  return count < tuning::many_pieces ? Reason::few_pieces : Reason::small_pieces;
}

GpuOptions with_settings(GpuOptions gpu_options) {
  static const GpuOptions settings{
      engine_setting(),
      static_cast<std::uint16_t>(base::count_setting("PITCHWISE_GPU_SMS", UINT16_MAX).value_or(0))};
  return {gpu_options.engine != Engine::automatic ? gpu_options.engine : settings.engine,
          gpu_options.max_sms != 0 ? gpu_options.max_sms : settings.max_sms};
}

}  // namespace pitchwise::gpu
