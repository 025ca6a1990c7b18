#include "plan/batch_plan.hpp"

#include "plan/key_sort.hpp"

namespace pitchwise::plan {

BatchPlan BatchPlan::sorted() const {
  const Bounds all = hazards_.destinations;
  const int shift = key_shift(all.high - all.low);
  std::vector<std::uint64_t> keys(size());
  for (std::size_t index = 0; index < size(); ++index) {
    keys[index] = ((regions_[index].dst - all.low) >> shift << 32) | index;
  }
  sort_by_upper_half(keys);
  RegionList regions;
  regions.reserve(size());
  for (const std::uint64_t key : keys) {
    append_joined(regions, regions_[static_cast<std::uint32_t>(key)]);
  }
  return {std::move(regions), hazards_};
}

bool writes_a_source(const BatchPlan& plan, Shift shift) {
  if (shift.src == shift.dst || plan.size() == 0) return plan.writes_a_source();
  const Bounds sources = plan.bounds(Side::source);
  const Bounds destinations = plan.bounds(Side::destination);
  if (!Bounds{sources.low + shift.src, sources.high + shift.src}.meets(
          {destinations.low + shift.dst, destinations.high + shift.dst})) {
    return false;
  }
  RegionList shifted;
  shifted.reserve(plan.size());
  for (std::size_t index = 0; index < plan.size(); ++index) shifted.push_back(shift(plan[index]));
  const Hazards hazards = find_hazards(shifted);
  // A search that gave up on two destinations has not looked at all the sources.
  return hazards.writes_a_source || hazards.collision;
}

void refuse_collision(const RegionList& entries) {
  RegionList regions;
  std::vector<std::size_t> numbers;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (entries[index].width == 0) continue;
    regions.push_back(entries[index]);
    numbers.push_back(index);
  }
  const auto collision = find_hazards(regions).collision;
  if (!collision || collision->certainty == Overlap::unknown) {
    base::fail(ErrorCode::not_supported,
               "the destinations of these {} entries interleave too intricately to be shown "
               "disjoint; split the batch",
               entries.size());
  }
  const RegionRef first = regions[collision->first];
  const RegionRef second = regions[collision->second];
  const std::string message = fmt::format(
      "its destination ({} bytes from {:#x}) overlaps that of entry {} ({} bytes from {:#x})",
      second.bytes(), second.dst, numbers[collision->first], first.bytes(), first.dst);
  base::rethrow_for_entry(Error(ErrorCode::overlap, message), numbers[collision->second]);
}

}  // namespace pitchwise::plan
