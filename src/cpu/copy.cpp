#include "cpu/copy.hpp"

#include <cstring>

#include "cpu/traversal.hpp"

namespace pitchwise::cpu {
namespace {

[[gnu::noinline]] void memmove_rows(plan::RegionRef region, bool downward) {
  if (region.axes.empty()) {
    const Stripe stripe = stripe_at(region.src, region.dst);
    std::memmove(stripe.dst, stripe.src, region.width);
    return;
  }
  const std::size_t steps = region.axes.back().extent;
  for (std::size_t i = 0; i < steps; ++i)
    memmove_rows(region.at_step(downward ? i : steps - 1 - i), downward);
}

[[gnu::noinline]] void copy_staged(plan::RegionRef region, const Config& config) {
  const auto temporary = allocate_temporary(region.bytes());
  const plan::Staged staged = plan::stage_through(region, plan::address_of(temporary.get()));
  copy_direct(staged.in, config);
  copy_direct(staged.out, config);
}

[[gnu::noinline]] Route route_for_overlap(plan::RegionRef region) {
  const bool one_layout =
      std::ranges::all_of(region.axes, [](const plan::Axis& axis) { return axis.src == axis.dst; });
  if (!one_layout) return Route::staged;
  if (region.src == region.dst) return Route::nothing;
  if (region.axes.empty()) return Route::memmove;
  // A call of memmove for each narrower row would cost more than the temporary.
  return region.width >= line_bytes / 2 && plan::nests(region) ? Route::memmove_rows
                                                               : Route::staged;
}

// One axis of rows that are too wide for the packing kernels, and fit one thread's L2. Choosing
// passes would end in the same kernel call, a tenth of a microsecond later.
bool is_plain_and_cached(const plan::RegionRef& region, const Tuning& tuning) {
  return region.axes.size() == 1 && region.width >= lane_bytes && is_surely_cached(region, tuning);
}

}  // namespace

Route route_for(plan::RegionRef region, const Tuning& tuning) {
  if (region.width == 0) return Route::nothing;
  if (plan::ends_overlap(region)) return route_for_overlap(region);
  if (region.axes.empty()) {
    return 2 * region.width < tuning.surely_cached_footprint() ? Route::memmove : Route::direct;
  }
  return is_small(region, tuning) || is_plain_and_cached(region, tuning) ? Route::small
                                                                         : Route::direct;
}

[[gnu::noinline]] void copy_direct(plan::RegionRef region, const Config& config) {
  const Schedule schedule =
      probed_schedule(cost_of(region, config.tuning), {region, region, region}, config.tuning);
  run_scheduled(schedule, region, [&](std::size_t task) {
    copy_share(region, {task, task + 1, schedule.tasks}, schedule.mode, config);
  });
}

std::unique_ptr<std::byte[]> allocate_temporary(std::size_t bytes) {
  std::unique_ptr<std::byte[]> memory(new (std::nothrow) std::byte[bytes]);
  if (!memory) {
    base::fail(ErrorCode::out_of_memory,
               "source and destination overlap, and there is no memory for a temporary of {} bytes",
               bytes);
  }
  return memory;
}

[[gnu::flatten]] void copy(const plan::RegionRef& region) {
  const Config& current = config();
  switch (route_for(region, current.tuning)) {
    case Route::nothing:
      return;
    case Route::small:
      return copy_rows(region, current);
    case Route::memmove:
    case Route::memmove_rows:
      return memmove_rows(region, region.dst < region.src);
    case Route::staged:
      return copy_staged(region, current);
    case Route::direct:
      return copy_direct(region, current);
  }
}

}  // namespace pitchwise::cpu
