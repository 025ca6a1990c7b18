// A fill is a copy whose source is one short run of the element, with strides of zero.
#include <cstring>
#include <numeric>

#include "cpu/copy.hpp"
#include "cpu/traversal.hpp"

namespace pitchwise::cpu {
namespace {

// The pattern is whole elements, and whole cache lines too if that fits, so that every repeat
// starts with the same phase and alignment.
std::size_t pattern_size(std::size_t element, std::size_t width, const Tuning& tuning) {
  if (width <= tuning.pattern_bytes) return width;
  const std::size_t lines = std::lcm(element, line_bytes);
  const std::size_t unit = lines <= tuning.pattern_bytes ? lines : element;
  // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): an element has at least one byte
  return std::max(unit, tuning.pattern_bytes / unit * unit);
}

void repeat(std::span<const std::byte> element, std::span<std::byte> pattern) {
  std::memcpy(pattern.data(), element.data(), element.size());
  for (std::size_t done = element.size(); done < pattern.size(); done *= 2) {
    std::memcpy(pattern.data() + done, pattern.data(), std::min(done, pattern.size() - done));
  }
}

void copy_pattern(plan::RegionRef region, const Config& config) {
  if (region.width == 0) return;
  is_small(region, config.tuning) ? copy_rows(region, config) : copy_direct(region, config);
}

bool stays_near(plan::RegionRef region, const Tuning& tuning) {
  // A cheap upper bound settles most cases.
  if (is_surely_cached(region, tuning)) return true;
  const Schedule schedule = schedule_for(cost_of(region, tuning), tuning);
  return schedule.mode == CacheMode::near && schedule.threads == 1;
}

// Within the cache, the loads of a copy would slow the stores, so the pattern stays in a register.
// False if this fill does not qualify.
bool fill_from_register(plan::RegionRef region, std::span<const std::byte> element,
                        const Config& config) {
  if (region.width < line_bytes || fill_period % element.size() != 0) return false;
  if (!stays_near(region, config.tuning)) return false;
  std::array<std::byte, 2 * line_bytes> pattern;
  repeat(element, pattern);
  plan::Region rows(region);
  rows.src = plan::address_of(pattern.data());
  for (plan::Axis& axis : rows.axes()) axis.src = 0;
  run_row_kernel(config.kernels.fill_rows, rows);
  return true;
}

}  // namespace

void fill(plan::RegionRef region, std::span<const std::byte> element) {
  if (region.width == 0) return;
  const Config& current = config();
  const bool one_byte = std::equal(element.begin() + 1, element.end(), element.begin());
  if (one_byte) element = element.first(1);
  if (fill_from_register(region, element, current)) return;

  // The element is copied even when it is the whole pattern: it may lie in the destination.
  const std::size_t size = pattern_size(element.size(), region.width, current.tuning);
  alignas(line_bytes) std::array<std::byte, Tuning::max_pattern_bytes> on_stack;
  const auto on_heap = size > on_stack.size() ? allocate_temporary(size) : nullptr;
  const std::span<std::byte> pattern(on_heap ? on_heap.get() : on_stack.data(), size);
  repeat(element, pattern);

  plan::Region body(plan::address_of(pattern.data()), region.dst, size);
  for (const plan::Axis& axis : region.axes) body.push({axis.extent, 0, axis.dst});
  plan::Region tail = body;
  const std::size_t repeats = region.width / size;
  if (repeats > 1) body.insert(0, {repeats, 0, static_cast<std::ptrdiff_t>(size)});
  tail.dst += repeats * size;
  tail.width = region.width % size;
  copy_pattern(body, current);
  copy_pattern(tail, current);
}

}  // namespace pitchwise::cpu
