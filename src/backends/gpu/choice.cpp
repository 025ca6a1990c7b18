#include "backends/gpu/choice.hpp"

#include <cstdlib>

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

GpuOptions with_settings(GpuOptions gpu_options) {
  static const GpuOptions settings{
      engine_setting(),
      static_cast<std::uint16_t>(base::count_setting("PITCHWISE_GPU_SMS", UINT16_MAX).value_or(0))};
  return {gpu_options.engine != Engine::automatic ? gpu_options.engine : settings.engine,
          gpu_options.max_sms != 0 ? gpu_options.max_sms : settings.max_sms,
          gpu_options.prefers_overlap};
}

}  // namespace pitchwise::gpu
